package dev.squirrelmq;

import java.util.regex.Pattern;

/** The syntax of Kafka's topic names, and of the grants that cover them. */
final class KafkaTopics {
  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");
  private static final Pattern GRANT = Pattern.compile("[A-Za-z0-9._-]{0,248}[A-Za-z0-9._*-]");

  private static final String INVALID = "squirrel.invalid";

  private KafkaTopics() {}

  static void checkName(String field, String topic) {
    if (!NAME.matcher(topic).matches()) {
      throw Rules.broken(
          field, topic, "must be a Kafka topic: 1 to 249 ASCII letters, digits, '.', '_' or '-'");
    }
    if (topic.startsWith("__")) {
      throw Rules.broken(field, topic, "must not begin with __, as Kafka's own topics do");
    }
  }

  static void checkGrant(String field, String grant) {
    if (!GRANT.matcher(grant).matches()) {
      throw Rules.broken(
          field, grant, "must be a Kafka topic, or the start of one followed by '*'");
    }
  }

  /** Other apps' unaccepted records are not granted by accident, as with {@code s*}. */
  static boolean covers(String grant, String topic) {
    if (topic.startsWith(INVALID) && !grant.startsWith(INVALID)) {
      return false;
    }
    return grant.endsWith("*")
        ? topic.startsWith(grant.substring(0, grant.length() - 1))
        : topic.equals(grant);
  }
}
