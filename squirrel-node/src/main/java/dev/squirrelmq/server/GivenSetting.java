package dev.squirrelmq.server;

import dev.squirrelmq.Rules;

/**
 * A setting as the user wrote it, before it is checked.
 *
 * @param key in any spelling: letter case and punctuation do not count
 * @param origin where it came from, for error messages, such as {@code SQUIRREL_PORT}
 * @param shared whether its source also holds other programs' settings. An unknown name is then an
 *     error only if it looks like a typo
 */
public record GivenSetting(String key, String value, String origin, boolean shared) {
  public GivenSetting {
    value = value.strip();
  }

  /** Whether this is the setting with that key, or one of those that a final {@code .*} covers. */
  public boolean is(String known) {
    return known.endsWith(SettingNames.ANY)
        ? SettingNames.below(known, key).isPresent()
        : SettingNames.plain(key).equals(SettingNames.plain(known));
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
