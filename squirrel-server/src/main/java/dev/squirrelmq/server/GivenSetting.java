package dev.squirrelmq.server;

import dev.squirrelmq.Rules;

/**
 * A setting as somebody wrote it.
 *
 * @param key in any spelling: letter case and punctuation do not count
 * @param origin where it stands, for messages, such as {@code SQUIRREL_PORT}
 * @param shared whether other programs' settings stand there too, so that an unknown name is an
 *     error only if it looks like a slip of the pen
 */
public record GivenSetting(String key, String value, String origin, boolean shared) {
  public GivenSetting {
    value = value.strip();
  }

  /** Whether this is the setting with that key. */
  public boolean is(String known) {
    return Spelling.plain(key).equals(Spelling.plain(known));
  }

  /** The refusal of this value. */
  StartupException broken(String rule) {
    return new StartupException(origin + " " + Rules.quote(value) + " " + rule);
  }

  /** The refusal of a value that must not be shown. */
  StartupException brokenSecret(String rule) {
    return new StartupException(origin + " " + rule);
  }

  @Override
  public String toString() {
    return origin;
  }
}
