package dev.squirrelmq.server;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.RoleMapping;
import dev.squirrelmq.engine.catalog.PersonRole;
import dev.squirrelmq.http.oidc.OpenIdSettings;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings under {@code squirrel.oidc}. */
record SingleSignOn(OpenIdSettings provider, RoleMapping roles) {
  private static final Duration SHORTEST_SESSION = Duration.ofSeconds(1);
  private static final Duration LONGEST_SESSION = Duration.ofDays(30);

  /** Null if none of them is given. */
  static @Nullable SingleSignOn read(Settings settings) {
    GivenSetting any =
        Stream.of(Setting.values())
            .filter(setting -> setting.key().startsWith(Setting.PREFIX + "oidc."))
            .map(setting -> settings.optional(setting, given -> given))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (any == null) {
      return null;
    }
    return new SingleSignOn(
        new OpenIdSettings(
            url(required(settings, Setting.OIDC_ISSUER, any)),
            required(settings, Setting.OIDC_CLIENT_ID, any).value(),
            settings.optional(Setting.OIDC_CLIENT_SECRET, GivenSetting::value),
            URI.create(url(required(settings, Setting.OIDC_CONSOLE_URL, any)) + "/"),
            settings.get(Setting.OIDC_SCOPE).value(),
            settings.get(Setting.OIDC_CLAIM).value(),
            settings.optional(Setting.OIDC_NAME_CLAIM, GivenSetting::value),
            sessionTime(settings.get(Setting.OIDC_SESSION_TIME))),
        roles(settings));
  }

  private static GivenSetting required(Settings settings, Setting setting, GivenSetting cause) {
    GivenSetting found = settings.optional(setting, given -> given);
    if (found == null) {
      throw new StartupException(cause.origin() + " needs " + setting.key() + " too");
    }
    return found;
  }

  /** As it is written, except for a final slash, because a provider compares URLs as text. */
  private static String url(GivenSetting given) {
    SettingValues.httpUrl(given);
    if (URI.create(given.value()).getRawAuthority().contains("@")) {
      throw given.brokenSecret("must have no user or password");
    }
    return given.value().replaceFirst("/+$", "");
  }

  private static Duration sessionTime(GivenSetting given) {
    Duration time = SettingValues.duration(given);
    if (time.compareTo(SHORTEST_SESSION) < 0 || time.compareTo(LONGEST_SESSION) > 0) {
      throw given.broken("must be from 1s to 30d");
    }
    return time;
  }

  private static RoleMapping roles(Settings settings) {
    List<RoleMapping.Rule> rules = new ArrayList<>();
    for (PersonRole role : PersonRole.values()) {
      Setting setting =
          switch (role) {
            case ADMIN -> Setting.OIDC_ADMINS;
            case OWNER -> Setting.OIDC_OWNERS;
            case VIEWER -> Setting.OIDC_VIEWERS;
            case VIEWER_WITHOUT_BODIES -> Setting.OIDC_VIEWERS_WITHOUT_BODIES;
          };
      GivenSetting given = settings.optional(setting, found -> found);
      if (given != null) {
        entries(given).forEach(entry -> rules.add(rule(given, entry, role)));
      }
    }
    if (rules.isEmpty()) {
      throw new StartupException(
          "nobody could sign in: give squirrel.oidc.admins, squirrel.oidc.owners or squirrel.oidc.viewers");
    }
    return new RoleMapping(rules);
  }

  /** A value may hold an escaped comma, as the name of an LDAP group does. */
  private static Stream<String> entries(GivenSetting given) {
    return Stream.of(given.value().split("(?<!\\\\),", -1))
        .map(entry -> entry.replace("\\,", ",").strip())
        .filter(entry -> !entry.isEmpty());
  }

  private static RoleMapping.Rule rule(GivenSetting given, String entry, PersonRole role) {
    if (role == PersonRole.ADMIN) {
      return new RoleMapping.Rule(entry, RoleMapping.EVERY_APP, role);
    }
    String[] parts = entry.split("\\s*:\\s*", 2);
    if (parts.length < 2 || parts[1].isEmpty()) {
      throw given.broken(
          "must be APP:VALUE pairs with commas between them, such as shop:shop-team");
    }
    if (!parts[0].equals(RoleMapping.EVERY_APP)) {
      try {
        Rules.name(given.origin() + "'s app", parts[0]);
      } catch (SquirrelException e) {
        throw new StartupException(e.detail(), e);
      }
    }
    return new RoleMapping.Rule(parts[1], parts[0], role);
  }
}
