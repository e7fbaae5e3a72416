package dev.squirrelmq.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.engine.spi.connector.Outcome;
import java.nio.file.NoSuchFileException;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;

/** Says what a failure of Kafka's client means. */
final class KafkaErrors {
  private KafkaErrors() {}

  /** Whether Kafka has answered and said no. Anything else counts as an outage. */
  static boolean isRefusal(Throwable failure) {
    Throwable cause = root(failure);
    return cause instanceof ApiException
        && !(cause instanceof RetriableException)
        && !(cause instanceof AuthenticationException);
  }

  /**
   * A name that does not resolve yet is an outage, although the client calls it a wrong setting.
   */
  static boolean isMisconfiguration(Throwable failure) {
    Throwable cause = root(failure);
    return cause instanceof ConfigException
        ? !String.valueOf(cause.getMessage()).contains("No resolvable")
        : cause instanceof IllegalArgumentException
            || cause instanceof NoSuchFileException
            || cause instanceof ClassNotFoundException
            || isAboutJaas(cause);
  }

  static Outcome outcome(Throwable failure) {
    return isRefusal(failure)
        ? new Outcome.Failed(Outcome.Kind.REFUSED, "Kafka refused the record: " + text(failure))
        : new Outcome.Unavailable("waiting for Kafka: " + text(failure));
  }

  /** One line that is alike for like failures, and holds no secret. */
  static String text(Throwable failure) {
    Throwable cause = root(failure);
    if (cause instanceof TimeoutException
        || cause instanceof java.util.concurrent.TimeoutException) {
      return "no answer in time";
    }
    if (isAboutJaas(cause)) {
      return "sasl.jaas.config must have the form MODULE required username=\"NAME\" password=\"SECRET\";";
    }
    return (cause.getClass().getSimpleName() + ": " + requireNonNullElse(cause.getMessage(), ""))
        .replaceAll("\\p{Cntrl}", " ");
  }

  /** The innermost cause, or the first that is an error of Kafka's protocol. */
  static Throwable root(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null || failure instanceof ApiException ? failure : root(cause);
  }

  /** The parser quotes the word at which it stopped, which may be a password. */
  private static boolean isAboutJaas(Throwable cause) {
    return Stream.of(cause.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
  }
}
