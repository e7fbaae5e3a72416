package dev.squirrelmq.engine.auth;

import dev.squirrelmq.engine.catalog.PersonRole;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Which values of a person's claim give which role, and in which app. */
public record RoleMapping(List<Rule> rules) {
  public static final RoleMapping NONE = new RoleMapping(List.of());
  public static final String EVERY_APP = "*";

  /** Those of the values that give any role. */
  public List<String> known(List<String> claimValues) {
    return rules.stream().map(Rule::claimValue).filter(claimValues::contains).distinct().toList();
  }

  /** The strongest role that any of the values gives in an app. */
  public Optional<PersonRole> roleIn(String app, List<String> claimValues) {
    return rules.stream()
        .filter(rule -> rule.app().equals(app) || rule.app().equals(EVERY_APP))
        .filter(rule -> claimValues.contains(rule.claimValue()))
        .map(Rule::role)
        .min(Comparator.naturalOrder());
  }

  /** The app is a name, or {@link #EVERY_APP}. */
  public record Rule(String claimValue, String app, PersonRole role) {}
}
