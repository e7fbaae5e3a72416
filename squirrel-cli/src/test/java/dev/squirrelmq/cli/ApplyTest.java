package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Key;
import dev.squirrelmq.Page;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyTest extends OnANode {
  private static final String FILE =
      """
      x-retry: &retry {maxAttempts: 3, multiplier: 1.5}
      subscriptions:
        credit:
          topics: [order.add, "*.refund", 订单.#]
          target:
            type: HTTP
            url: http://127.0.0.1:9/hook
            headers: {Authorization: Bearer hunter2}
            successWhen: {pointer: /code, oneOf: [0, "0", true, null]}
          retry:
            <<: *retry
            initialDelay: 1m
          onDead: Skip
          description: "积分\\tno: \\e[0m\\n  \\u0085 second line "
        "007":
          topics: ["1.50", "no"]
          target: {type: pull}
      """;

  private List<SubscriptionSettings> settings(Squirrel in) {
    return Page.all(in.subscriptions()::list).stream().map(Subscription::settings).toList();
  }

  @Test
  void aDryRunShowsTheDifferenceAndChangesNothing() {
    assertThat(shell.piping(FILE).ok("apply", "-", "--dry-run"))
        .contains("create subscription credit", "+ retry.maxAttempts: 3", "2 to create")
        .doesNotContain("hunter2");
    assertThat(settings(squirrel)).isEmpty();

    shell.piping(FILE).ok("apply", "-");
    String edited = FILE.replace("1m", "2m").replace("    onDead: Skip\n", "");

    assertThat(shell.piping(edited).ok("apply", "-", "--dry-run").lines())
        .containsExactly(
            "update subscription credit",
            "  ~ retry.initialDelay: \"1m\" -> \"2m\"",
            "  ~ onDead: \"skip\" -> \"block\"",
            "Dry run: 0 to create, 1 to update, 1 unchanged.");
    assertThat(squirrel.subscriptions().get("credit").settings().retry())
        .isEqualTo(new RetryPolicy(3, Duration.ofMinutes(1), 1.5, null));
  }

  @Test
  void retentionAndKeepForAreSetByOptionsAndRetentionIsExportedAndApplied() {
    String name = "keeping";
    ADMIN.ok("apps", "put", name, "--retention", "36h");
    ADMIN.ok("keys", "put", "acme", "--keep-for", "3d", "--app", name);

    assertThat(ADMIN.ok("apps")).containsPattern(name + ".* 1d12h");
    assertThat(ADMIN.ok("keys", "--app", name)).containsPattern("acme.* 3d");
    assertThat(ADMIN.json("export").at("/apps/keeping/retention").asText()).isEqualTo("1d12h");

    ADMIN.piping("apps: {keeping: {retention: 30d}}").ok("apply", "-");
    assertThat(squirrel.apps().get(name).settings().retention()).isEqualTo(Duration.ofDays(30));
  }

  @Test
  void whatIsExportedAppliesUnchangedHereAndAlikeElsewhere() {
    shell.piping(FILE).ok("apply", "-");

    for (String exported : List.of(shell.ok("export"), shell.ok("export", "--json"))) {
      assertThat(exported).doesNotContain("hunter2", "whsec_", "\u001b");
      assertThat(shell.piping(exported).ok("apply", "-"))
          .contains("0 created, 0 updated, 2 unchanged");

      String other = newApp();
      String variable = app.toUpperCase(Locale.ROOT) + "_CREDIT_AUTHORIZATION";
      assertThat(shell.piping(exported).fails(2, "apply", "-", "--app", other, "--dry-run"))
          .contains("target.headers.Authorization needs the environment variable " + variable);
      shell.with(variable, "new").piping(exported).ok("apply", "-", "--app", other);
      assertThat(settings(NODE.engine().admin(other))).isEqualTo(settings(squirrel));
    }
  }

  @Test
  void aFileIsReadAsPeopleSaveIt() throws IOException {
    shell.piping(FILE).ok("apply", "-");
    String windows = "\uFEFF" + FILE.replace("\n", "\r\n");

    for (byte[] saved : List.of(windows.getBytes(UTF_8), windows.getBytes(UTF_16LE))) {
      String other = newApp();
      shell.ok("apply", Files.write(folder.resolve("a.yml"), saved), "--app", other);
      assertThat(settings(NODE.engine().admin(other))).isEqualTo(settings(squirrel));
    }
  }

  @Test
  void theAdminMakesAppsAndAnOwnerFillsItsOwn() {
    String name = app + "-new";
    String file =
        "apps:\n- name: "
            + name
            + "\n  subscriptions:\n  - {name: s, topics: [a], target: {type: pull}}\n";

    assertThat(ADMIN.piping(file).ok("apply", "-", "--dry-run"))
        .contains("create app " + name, "2 to create");
    assertThat(ADMIN.piping(file).json("apply", "-").findValuesAsText("action"))
        .containsExactly("create", "create");
    assertThat(ADMIN.json("export").at("/apps/" + name + "/subscriptions/s/topics/0").asText())
        .isEqualTo("a");

    String token = NODE.engine().admin(name).keys().put("boss", Key.Settings.owner()).token();
    Shell owner = ADMIN.with("SQUIRREL_TOKEN", token);
    assertThat(owner.piping(file.replace("[a]", "[b]")).ok("apply", "-")).contains("1 updated");
    assertThat(owner.piping("apps: {other: {}}").fails(3, "apply", "-")).contains(":1: app other");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          maxAttempts: 3     | maxAttempts: 0      | :1: subscription credit: retry.maxAttempts "0"
          initialDelay: 1m   | initialDelay: 60    | :12: subscription credit: retry.initialDelay must be a duration
          initialDelay: 1m   | initialDelai: 1m    | :12: subscription credit: unknown field "retry.initialDelai"
          onDead: Skip       | onDead: never       | :13: subscription credit: onDead "never" must be one of
          onDead: Skip       | topics: [a]         | :13: "topics" is given twice
          "1.50"             | 1.50                | :16: subscription 007: topics[0] must be a string
          "no"               | a..b                | :16: subscription 007: topics[1] "a..b"
          {type: pull}       | {type: pull, url: x} | :17: subscription 007: unknown field "target.url"
          target: {type: pull} | ``                | :15: subscription 007: target is required
          "007"              | a/b                 | :15: subscription a/b: the name
          "*.refund"         | *.refund            | quote a value that starts with *
          subscriptions:     | subscription:       | :2: "subscription" is unknown
          [0, "0", true, null] | &a [*a]           | :9: more is nested here
          """)
  void anErrorGivesItsLineAndNothingIsApplied(String right, String wrong, String message) {
    assertThat(shell.piping(FILE.replace(right, wrong)).fails(2, "apply", "-")).contains(message);
    assertThat(settings(squirrel)).isEmpty();
  }

  @Test
  void aRefusalByTheNodeGivesItsLineToo() {
    String file =
        "subscriptions:\n  s:\n    topics: [a]\n    target:\n      type: http\n      url: ftp://127.0.0.1/\n";

    assertThat(shell.piping(file).fails(2, "apply", "-"))
        .contains(":6: subscription s: target.url");
  }
}
