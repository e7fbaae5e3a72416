package dev.squirrelmq.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TestNodeTest {
  @RegisterExtension
  static final TestNode shared = TestNode.start(Map.of("squirrel.max-body-size", "1KiB"));

  private static final List<Squirrel> perTestNodes = new ArrayList<>();

  @Test
  void settingsApply() {
    assertThatThrownBy(() -> shared.squirrel().publish("big", new byte[1025]))
        .isInstanceOfSatisfying(
            SquirrelException.class, e -> assertThat(e.status()).isEqualTo(413));
  }

  @Test
  void theClockIsSetForwardOnly() {
    Instant nextYear = shared.clock().instant().plus(Duration.ofDays(365));
    shared.clock().set(nextYear);

    String id = shared.squirrel().publish("later", "x").id();
    assertThat(shared.squirrel().messages().trace(id).publishedAt())
        .isAfter(nextYear.minusSeconds(1));
    assertThatThrownBy(() -> shared.clock().set(Instant.now()))
        .hasMessageContaining("cannot go back");
  }

  @Nested
  class InAnInstanceField {
    @RegisterExtension final TestNode own = TestNode.start();

    @Test
    void aTestHasANodeToItself() {
      perTestNodes.add(own.squirrel());
      assertThat(own.url()).isNotEqualTo(shared.url());
      assertThat(own.squirrel().overview().published()).isZero();
    }
  }

  @AfterAll
  static void onlyTheStaticNodeOutlivesANestedTest() {
    assertThat(shared.squirrel().publish("still.up", "x").id()).isNotEmpty();
    assertThat(perTestNodes)
        .allSatisfy(
            closed ->
                assertThatThrownBy(() -> closed.publish("gone", "x"))
                    .isInstanceOf(SquirrelException.Unavailable.class));
  }
}
