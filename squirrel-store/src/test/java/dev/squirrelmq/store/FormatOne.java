package dev.squirrelmq.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.testbed.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;

/**
 * Stores written in format version 1, with a message in every state. Each message's idempotency key
 * names its state. The files never change: every release must open them.
 */
final class FormatOne {
  private static final Inlet.Request ALL =
      new Inlet.Request(100, Duration.ZERO, Duration.ofHours(1));

  private FormatOne() {}

  static byte[] read(String name) throws IOException {
    try (InputStream bytes = FormatOne.class.getResourceAsStream("/format-1/" + name)) {
      return bytes.readAllBytes();
    }
  }

  static Path sqliteFile() throws IOException {
    return Files.write(Databases.sqliteFile(), read("sqlite.db"));
  }

  static Database postgresDatabase() throws IOException {
    Database database = Databases.postgresDatabase();
    database.execute(new String(read("postgresql.sql"), UTF_8));
    return database;
  }

  /** Checks that all is there, and that all that is owed gets delivered. */
  static void verify(Function<InstantSource, Store> opener, String madeOn) throws IOException {
    Properties handedOut = new Properties();
    handedOut.load(new StringReader(new String(read(madeOn + ".properties"), UTF_8)));
    try (Rig rig = new Rig(opener)) {
      Squirrel shop = rig.engine().admin("shop");
      verifySettings(rig, shop, handedOut);
      verifyStates(shop);
      verifyPull(rig, shop, handedOut.getProperty("receipt"));
      verifyPush(rig, shop);
    }
  }

  private static void verifySettings(Rig rig, Squirrel shop, Properties handedOut) {
    assertThat(shop.apps().get("shop").settings()).isEqualTo(new App.Settings(1000.0, 1000L, 10));
    Identity partner =
        Futures.await(rig.engine().authenticate(handedOut.getProperty("token"), null)).identity();
    assertThat(partner.permissions())
        .isEqualTo(
            new Key.Settings(
                Key.Role.CLIENT,
                List.of("order.#"),
                List.of("order.#"),
                List.of("acme"),
                50.0,
                false));
    assertThat(shop.subscriptions().get("hook").secret())
        .isEqualTo(handedOut.getProperty("secret"));
    Subscription work = shop.subscriptions().get("work");
    assertThat(work.settings().description()).isEqualTo("订单");
    assertThat(List.of(work.stats().pending(), work.stats().dead(), work.stats().delivered()))
        .containsExactly(4L, 3L, 1L);
  }

  private static void verifyStates(Squirrel shop) {
    assertThat(shop.messages().list(MessageQuery.ALL, Paging.FIRST).items())
        .extracting(FormatOne::summary)
        .containsExactlyInAnyOrder(
            "handed-off: HANDED_OFF after 1",
            "paused: PENDING after 0",
            "delivered: DELIVERED after 2",
            "exhausted: EXHAUSTED after 2",
            "rejected: REJECTED after 1",
            "blocked: PENDING after 0",
            "discarded: DISCARDED after 0",
            "retrying: PENDING after 1",
            "leased: PENDING after 0",
            "expired: EXPIRED after 0",
            "ready: PENDING after 0",
            "scheduled: SCHEDULED",
            "cancelled: CANCELLED",
            "unrouted: UNROUTED",
            "overflow: OVERFLOW after 0",
            "survivor: PENDING after 0");
    assertThat(
            shop.publish("order.add", "ready", message -> message.idempotencyKey("ready"))
                .duplicate())
        .isTrue();
  }

  private static void verifyPull(Rig rig, Squirrel shop, String receipt) {
    assertThat(take(shop)).containsExactly("ready");
    assertThat(Futures.await(shop.inlet("work").ack(List.of(receipt)))).isEmpty();
    rig.move(Duration.ofMinutes(40));
    Rig.eventually(() -> assertThat(shop.overview().scheduled()).isZero());
    assertThat(take(shop)).containsExactly("retrying", "scheduled");
    assertThat(shop.subscriptions().redrive("work", Selection.everything())).isEqualTo(3);
    assertThat(take(shop)).containsExactly("exhausted", "rejected", "expired");
    assertThat(take(shop)).containsExactly("blocked");
    assertThat(shop.subscriptions().get("work").stats().pending()).isZero();
  }

  private static void verifyPush(Rig rig, Squirrel shop) {
    shop.subscriptions().resume("hook");
    Message pushed = rig.nextPush().delivery().message();
    assertThat(pushed.body()).isEqualTo(Body.of(new byte[] {0, -1, -128, 10}, Body.BINARY));
    assertThat(pushed.headers()).isEqualTo(Map.of("Region", "北"));
    assertThat(pushed.tenant()).isEqualTo("acme");
  }

  private static List<String> take(Squirrel shop) {
    List<Delivery> deliveries = Futures.await(shop.inlet("work").pull(ALL));
    assertThat(
            Futures.await(
                shop.inlet("work").ack(deliveries.stream().map(Delivery::receipt).toList())))
        .isEmpty();
    return deliveries.stream().map(delivery -> delivery.message().body().asText()).toList();
  }

  private static String summary(Trace trace) {
    return trace.idempotencyKey()
        + ": "
        + trace.deliveries().stream()
            .findFirst()
            .map(
                leg ->
                    (leg.deadReason() == null ? leg.state().name() : leg.deadReason().name())
                        + " after "
                        + leg.attempts().size())
            .orElse(trace.state().name());
  }
}
