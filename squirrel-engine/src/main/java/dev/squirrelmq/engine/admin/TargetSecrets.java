package dev.squirrelmq.engine.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Hides a target's secrets in replies, and puts them back when a reply is sent back. */
final class TargetSecrets {
  private TargetSecrets() {}

  static TargetSettings mask(TargetSettings target) {
    return target.mapSecrets((field, secret) -> TargetSettings.MASK);
  }

  static boolean canRestore(TargetSettings target, TargetSettings earlier) {
    Map<String, String> known = secretsOf(earlier);
    return secretsOf(target).entrySet().stream()
        .allMatch(
            given ->
                !given.getValue().equals(TargetSettings.MASK) || known.containsKey(given.getKey()));
  }

  static TargetSettings restore(TargetSettings target, TargetSettings earlier) {
    Map<String, String> secrets = secretsOf(earlier);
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

  static List<String> changed(TargetSettings target, TargetSettings earlier) {
    Map<String, String> known = secretsOf(earlier);
    return secretsOf(target).entrySet().stream()
        .filter(given -> differs(given.getValue(), known.get(given.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  static boolean differs(String given, @Nullable String known) {
    return !given.equals(TargetSettings.MASK)
        && (known == null || !MessageDigest.isEqual(given.getBytes(UTF_8), known.getBytes(UTF_8)));
  }

  private static Map<String, String> secretsOf(TargetSettings target) {
    // The letter case of a header's name does not count.
    Map<String, String> secrets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    target.mapSecrets((field, secret) -> secrets.computeIfAbsent(field, absent -> secret));
    return secrets;
  }
}
