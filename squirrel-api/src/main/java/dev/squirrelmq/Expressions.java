package dev.squirrelmq;

import org.jspecify.annotations.Nullable;

/** Tries a filter or a transform out before it is put to use. */
public interface Expressions {
  /**
   * Evaluates an expression on one message, and changes nothing. An expression that does not
   * compile is refused as {@link SquirrelException.Invalid}, with its position.
   */
  Result evaluate(Trial trial);

  /**
   * One expression and one message.
   *
   * @param messageId a stored message, which a client key gets as its own expressions leave it
   * @param message a sample in place of a stored message
   * @param key a client key whose expressions apply first, as they do for its subscriptions; only
   *     for the admin and owners
   */
  record Trial(
      @Nullable String when,
      @Nullable String transform,
      @Nullable String messageId,
      @Nullable Envelope message,
      @Nullable String key) {
    public Trial {
      if ((when == null) == (transform == null)) {
        throw new SquirrelException.Invalid("give exactly one of when and transform");
      }
      if ((messageId == null) == (message == null)) {
        throw new SquirrelException.Invalid("give exactly one of messageId and message");
      }
      Rules.expression("when", when);
      Rules.expression("transform", transform);
    }

    public static Trial filter(String when, String messageId) {
      return new Trial(when, null, messageId, null, null);
    }

    public static Trial filter(String when, Envelope sample) {
      return new Trial(when, null, null, sample, null);
    }

    public static Trial transform(String transform, String messageId) {
      return new Trial(null, transform, messageId, null, null);
    }

    public static Trial transform(String transform, Envelope sample) {
      return new Trial(null, transform, null, sample, null);
    }

    public Trial withKey(@Nullable String name) {
      return new Trial(when, transform, messageId, message, name);
    }
  }

  /**
   * Exactly one of the two is set.
   *
   * @param result JSON text; {@code true} or {@code false} for a filter
   * @param error why the expression failed on the message
   */
  record Result(@Nullable String result, @Nullable String error) {}
}
