package dev.squirrelmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Key;
import dev.squirrelmq.SubscriptionSettings;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ExpressionTest extends OnANode {
  private static final String WHEN = "data.note != 'a: #b'";
  private static final String TRANSFORM = "{\"id\": data.id,\n \"名\": [topic]}";

  @Test
  void expressionsSurviveAnExportAndAnApply() throws IOException {
    shell.ok(
        "subscriptions",
        "put",
        "s",
        "--topic",
        "a",
        "--pull",
        "--when",
        WHEN,
        "--transform",
        TRANSFORM);
    String exported = shell.ok("export");
    shell.ok("subscriptions", "put", "s", "--no-when", "--no-transform");
    assertThat(settings().transform()).isNull();
    assertThat(settings().filter().when()).isNull();

    shell.ok("apply", file("squirrel.yml", exported));

    assertThat(settings().filter().when()).isEqualTo(WHEN);
    assertThat(settings().transform()).isEqualTo(TRANSFORM);
  }

  @Test
  void aKeyKeepsItsExpressionsThroughOtherChanges() {
    shell.ok("keys", "put", "k", "--when", WHEN, "--transform", TRANSFORM);
    shell.ok("keys", "put", "k", "--subscribe", "a");
    shell.fails(2, "keys", "put", "k", "--when", "");

    Key.Settings key = squirrel.keys().get("k").settings();
    assertThat(key.filter().when()).isEqualTo(WHEN);
    assertThat(key.transform()).isEqualTo(TRANSFORM);
  }

  @Test
  void tryPrintsTheResultOrFails() {
    assertThat(shell.ok("try", "--transform", "[data]", "--body", "1.10"))
        .isEqualToIgnoringNewLines("[1.10]");
    assertThat(shell.fails(1, "try", "--when", "data.a", "--body", "text")).contains("not JSON");
    assertThat(shell.fails(2, "try", "--when", "1 +", "--body", "1")).contains("column 4");
  }

  private SubscriptionSettings settings() {
    return squirrel.subscriptions().get("s").settings();
  }
}
