package dev.squirrelmq.http.oidc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.engine.auth.Person;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PersonClaimsTest {
  @Test
  void aClaimIsFoundByItsWholeNameOrByAPath() {
    PersonClaims claims =
        new PersonClaims(
            Map.of(
                "sub", "7",
                "https://example.com/roles", "ops",
                "realm_access", Map.of("roles", List.of("dev", 42))));

    assertThat(claims.person("https://example.com/roles", null).claimValues())
        .containsExactly("ops");
    assertThat(claims.person("realm_access.roles", null).claimValues())
        .containsExactly("dev", "42");
    assertThat(claims.person("sub.roles", null).claimValues()).isEmpty();
  }

  @Test
  void anUnverifiedAddressGivesNeitherARoleNorAName() {
    PersonClaims claims =
        new PersonClaims(Map.of("sub", "7", "email", "boss@example.com", "email_verified", false));

    assertThat(claims.person("email", null)).isEqualTo(new Person("7", List.of()));
  }

  @Test
  void aNameThatCouldForgeALineOfTheLogIsPassedOver() {
    PersonClaims claims = new PersonClaims(Map.of("sub", "7", "name", "a\nadmin", "nick", "b"));

    assertThat(claims.person("groups", "name").name()).isEqualTo("7");
    assertThat(claims.person("groups", "nick").name()).isEqualTo("b");
  }
}
