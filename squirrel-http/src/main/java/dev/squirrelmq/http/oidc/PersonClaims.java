package dev.squirrelmq.http.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Person;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a provider says of a person, in an ID token and perhaps in its user info. */
record PersonClaims(Map<String, Object> claims) {
  private static final String EMAIL = "email";
  private static final String SUBJECT = "sub";

  boolean has(String claim) {
    return find(claim) != null;
  }

  Person person(String roleClaim, @Nullable String nameClaim) {
    String name =
        (nameClaim == null
                ? Stream.of(EMAIL, "preferred_username", SUBJECT)
                : Stream.of(nameClaim, SUBJECT))
            .flatMap(claim -> values(claim).stream())
            .filter(PersonClaims::isName)
            .findFirst()
            .orElseThrow(
                () ->
                    new SquirrelException.Forbidden(
                        "no-name", "no claim holds a name that an audit trail can show"));
    return new Person(name, values(roleClaim));
  }

  private List<String> values(String claim) {
    // At many providers anybody can enter somebody else's address.
    if (claim.equals(EMAIL) && String.valueOf(claims.get("email_verified")).equals("false")) {
      return List.of();
    }
    Object found = find(claim);
    Stream<?> values = found instanceof List<?> list ? list.stream() : Stream.ofNullable(found);
    return values.filter(Objects::nonNull).map(Object::toString).toList();
  }

  /**
   * A claim by its whole name, which may be a URL, or else by a path such as {@code
   * realm_access.roles}.
   */
  private @Nullable Object find(String claim) {
    if (claims.containsKey(claim)) {
      return claims.get(claim);
    }
    Object found = claims;
    for (String step : claim.split("\\.", -1)) {
      found = found instanceof Map<?, ?> fields ? fields.get(step) : null;
    }
    return found;
  }

  private static boolean isName(String text) {
    return !text.isBlank()
        && (Person.PREFIX + text).getBytes(UTF_8).length <= Limits.LABEL_BYTES
        && text.chars().noneMatch(Character::isISOControl);
  }
}
