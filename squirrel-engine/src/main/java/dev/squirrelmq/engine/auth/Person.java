package dev.squirrelmq.engine.auth;

import java.util.List;

/**
 * Somebody whom an identity provider has vouched for.
 *
 * @param claimValues the values of the claim that gives roles, such as the person's groups
 */
public record Person(String name, List<String> claimValues) {
  /** No key's name has a colon, so a person cannot pass for a key or for the admin. */
  public static final String PREFIX = "user:";
}
