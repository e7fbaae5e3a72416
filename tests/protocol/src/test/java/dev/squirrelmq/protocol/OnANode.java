package dev.squirrelmq.protocol;

import static dev.squirrelmq.testbed.Api.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.DatabaseServer;
import dev.squirrelmq.testbed.NodeProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

/** Gives each test an app of its own, on a node that all tests share. */
abstract class OnANode {
  static final String PULL = "{\"topics\":[\"#\"],\"target\":{\"type\":\"pull\"}}";
  static final String RAW = "/v1/topics/order.add/messages";
  static final int MIB = 1024 * 1024;

  final Api api = node().newApp();

  NodeProcess node() {
    return onSqlite();
  }

  static NodeProcess onSqlite() {
    return Sqlite.NODE;
  }

  static NodeProcess onAServer() {
    return Cluster.NODE;
  }

  /** Makes the subscription "all", which pulls every topic. */
  void subscribe() {
    api.put("/v1/subscriptions/all", PULL).expect(201);
  }

  JsonNode pullOne() {
    return api.post("/v1/subscriptions/all/pull", json("{wait: '60s'}")).ok().at("/deliveries/0");
  }

  JsonNode trace(JsonNode published) {
    return api.get("/v1/messages/" + published.get("id").asText()).ok();
  }

  byte[] bodyOf(JsonNode published) {
    return api.get("/v1/messages/" + published.get("id").asText() + "/body").expect(200).bytes();
  }

  JsonNode messages() {
    return api.get("/v1/messages?limit=1000").ok().get("items");
  }

  /** A request's line and headers as the admin in this test's app, ready for a raw connection. */
  String head(String methodAndPath, String... headers) {
    return RawConnection.head(methodAndPath, api.appName(), headers);
  }

  static byte[] gzip(byte[] plain) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteArray();
  }

  static byte[] random(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  private static final class Sqlite {
    static final NodeProcess NODE =
        NodeProcess.builder().setting("squirrel.metrics-token", "metrics-token-for-tests").start();
  }

  private static final class Cluster {
    static final NodeProcess NODE =
        NodeProcess.builder().database(DatabaseServer.chosen().newDatabase()).start();
  }
}
