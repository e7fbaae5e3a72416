package dev.squirrelmq.engine.admin;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import java.util.Map;
import java.util.TreeMap;

/** Hides a target's secrets in replies, and puts them back when a reply is sent back. */
final class TargetSecrets {
  private TargetSecrets() {}

  static TargetSettings mask(TargetSettings target) {
    return target.mapSecrets((field, secret) -> TargetSettings.MASK);
  }

  static TargetSettings restore(TargetSettings target, TargetSettings earlier) {
    // The letter case of a header's name does not count.
    Map<String, String> secrets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    earlier.mapSecrets((field, secret) -> secrets.computeIfAbsent(field, absent -> secret));
    return target.mapSecrets(
        (field, given) -> {
          String secret = given.equals(TargetSettings.MASK) ? secrets.get(field) : given;
          if (secret == null) {
            throw new SquirrelException.Invalid(
                field + " is masked, but there is no earlier value to keep; give the value");
          }
          return secret;
        });
  }
}
