package dev.squirrelmq.cli;

import dev.squirrelmq.Body;
import dev.squirrelmq.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The common settings of a source; {@code apply} sets all. */
final class SourceOptions {
  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description = "amqp (the default), kafka, schedule or webhook.")
  private @Nullable String type;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description = "The messages' topic. For amqp, only where the routing key is no topic.")
  private @Nullable String topic;

  @Option(names = "--tenant", paramLabel = "TENANT", description = "The tenant of every message.")
  private @Nullable String tenant;

  @Option(
      names = "--header",
      paramLabel = "NAME=VALUE",
      description = "A header for every message; may be repeated.")
  private @Nullable Map<String, String> headers;

  @Option(names = "--exchange", paramLabel = "NAME", description = "amqp: an existing exchange.")
  private @Nullable String exchange;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "amqp: a binding key; may be repeated.")
  private @Nullable List<String> keys;

  @Option(
      names = "--kafka-topic",
      paramLabel = "NAME",
      description = "kafka: a topic to read; may be repeated.")
  private @Nullable List<String> kafkaTopics;

  @Option(
      names = "--from",
      paramLabel = "START",
      description = "kafka: now (the default) or earliest.")
  private @Nullable String from;

  @Option(
      names = "--cron",
      paramLabel = "CRON",
      description = "schedule: five fields, or six with seconds first.")
  private @Nullable String cron;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "schedule: a time zone, such as Asia/Shanghai.")
  private @Nullable String zone;

  @Option(names = "--data", paramLabel = "JSON", description = "schedule: the body, as JSON.")
  private @Nullable String data;

  @Option(names = "--body", paramLabel = "TEXT", description = "schedule: the body, as text.")
  private @Nullable String body;

  @Option(
      names = "--missed",
      paramLabel = "TICKS",
      description = "schedule: after an outage, publish one (the default), all or none.")
  private @Nullable String missed;

  @Option(
      names = "--scheme",
      paramLabel = "SCHEME",
      description = "webhook: path (the default), standard-webhooks, github, stripe or hmac.")
  private @Nullable String scheme;

  @Option(
      names = "--secret-file",
      paramLabel = "FILE",
      description = "webhook: a file with the sender's secret, or - for standard input.")
  private @Nullable Path secretFile;

  @Option(
      names = "--signature-header",
      paramLabel = "NAME",
      description = "hmac: the header with the signature.")
  private @Nullable String signatureHeader;

  @Option(
      names = "--algorithm",
      paramLabel = "HASH",
      description = "hmac: sha256 (the default), sha1 or sha512.")
  private @Nullable String algorithm;

  @Option(
      names = "--encoding",
      paramLabel = "ENCODING",
      description = "hmac: hex (the default) or base64.")
  private @Nullable String encoding;

  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      description = "hmac: the text before the signature.")
  private @Nullable String prefix;

  @Option(
      names = "--topic-from",
      paramLabel = "EXPRESSION",
      description = "webhook: gives a topic below --topic.")
  private @Nullable String topicFrom;

  @Option(
      names = "--idempotency-key-from",
      paramLabel = "EXPRESSION",
      description = "webhook: gives the key that a repeat shares.")
  private @Nullable String idempotencyKeyFrom;

  @Option(
      names = "--rate",
      paramLabel = "PER_SECOND",
      description = "webhook: the requests that each node takes; 1000 by default.")
  private @Nullable Double rate;

  void applyTo(ResourceCommands.Fields source, Terminal terminal) {
    source.setType("type", type);
    source.set("topic", topic);
    source.set("tenant", tenant);
    source.set("headers", headers);
    source.set("exchange", exchange);
    source.set("keys", keys);
    source.set("topics", kafkaTopics);
    source.set("from", from);
    source.set("cron", cron);
    source.set("zone", zone);
    source.set("missed", missed);
    setBody(source);
    source.set("topicFrom", topicFrom);
    source.set("idempotencyKeyFrom", idempotencyKeyFrom);
    source.set("ratePerSecond", rate);
    ResourceCommands.Fields verify = source.in("verify");
    verify.setType("scheme", scheme);
    verify.set("secret", secret(terminal));
    verify.set("header", signatureHeader);
    verify.set("algorithm", algorithm);
    verify.set("encoding", encoding);
    verify.set("prefix", prefix);
    if (verify.tree().isEmpty()) {
      source.tree().remove("verify");
    }
  }

  /** Either option replaces the present body, in whichever field it is. */
  private void setBody(ResourceCommands.Fields source) {
    if (data != null || body != null) {
      source.tree().remove(List.of(ResourceKind.DATA, "body"));
    }
    if (data != null) {
      source.tree().set(ResourceKind.DATA, Json.tree("--data", Body.json(data).bytes()));
    }
    source.set("body", body);
  }

  /** A secret in an argument would show in the list of processes and in the shell's history. */
  private @Nullable String secret(Terminal terminal) {
    if (secretFile == null) {
      return null;
    }
    return (secretFile.toString().equals("-")
            ? TextFiles.read("standard input", terminal.in())
            : TextFiles.read(secretFile))
        .strip();
  }
}
