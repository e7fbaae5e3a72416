package dev.squirrelmq.javaapi;

import static dev.squirrelmq.javaapi.Fixture.HOUR;
import static dev.squirrelmq.javaapi.Fixture.eventually;
import static dev.squirrelmq.javaapi.Fixture.numbers;
import static dev.squirrelmq.javaapi.Fixture.pulling;
import static dev.squirrelmq.javaapi.PublishingContract.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Expressions;
import dev.squirrelmq.Expressions.Trial;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Key;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Source;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.TargetTls;
import dev.squirrelmq.WebhookVerification;
import dev.squirrelmq.testbed.CertificateAuthority;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

abstract class AdministeringContract {
  private final Squirrel admin;
  private final Function<String, Squirrel> as;

  AdministeringContract(Squirrel admin, Function<String, Squirrel> as) {
    this.admin = admin;
    this.as = as;
  }

  @Test
  void expressionsAreSetAndTried() {
    Envelope sample = Envelope.builder("a", Body.json("100.50")).build();

    admin.keys().put("acme", Key.Settings.client(List.of(), List.of("#")).withFilter("data > 100"));
    Expressions.Result tried = admin.expressions().evaluate(Trial.transform("[data]", sample));

    assertThat(tried).isEqualTo(new Expressions.Result("[100.50]", null));
    assertThat(admin.keys().get("acme").settings().filter())
        .isEqualTo(new Key.Filter("data > 100"));
    assertThat(admin.expressions().evaluate(Trial.filter("data.a", sample).withKey("acme")).error())
        .startsWith("filter.when failed");
  }

  @Test
  void everySettingReadsBackButForSecrets() {
    var target =
        new TargetSettings.Http(
            "http://127.0.0.1:9/hook",
            Map.of("Authorization", "hunter2"),
            Duration.ofMillis(1500),
            TargetSettings.Format.CLOUDEVENTS,
            new TargetSettings.SuccessWhen("/code", List.of("ok", true)));
    SubscriptionSettings settings =
        SubscriptionSettings.builder(target, "a.*", "b.#")
            .retry(new RetryPolicy(3, Duration.ofSeconds(1), 1.5, HOUR))
            .concurrency(7)
            .ratePerSecond(0.5)
            .filter(new SubscriptionSettings.Filter("acme", Map.of("region", "north")))
            .ttl(HOUR)
            .maxBacklog(10L)
            .deadLetterTopic("dead")
            .onDead(SubscriptionSettings.OnDead.SKIP)
            .owner(Key.ADMIN)
            .description("积分")
            .build();

    Saved<Subscription> saved = admin.subscriptions().put("hook", settings, null);

    assertThat(saved.created()).isTrue();
    assertThat(admin.subscriptions().get("hook").settings())
        .isEqualTo(
            settings.toBuilder()
                .target(target.withHeaders(Map.of("Authorization", TargetSettings.MASK)))
                .build());
    assertThat(admin.subscriptions().put("hook", settings, "*").created()).isFalse();
  }

  @Test
  void authAndTlsReadBackMaskedAndAreKeptWhenPutBack() {
    var client = new CertificateAuthority().issue("shop");
    var target = TargetSettings.http("https://partner.example/hook");
    String tokenUrl = "https://partner.example/token";
    var settings =
        SubscriptionSettings.builder(
                target
                    .withAuth(new TargetAuth.OAuth2(tokenUrl, "shop", "hunter2", null))
                    .withTls(new TargetTls(null, client.cert(), client.key())),
                "never.published")
            .build();

    Subscription made = admin.subscriptions().put("hook", settings);

    assertThat(made.settings().target())
        .isEqualTo(
            target
                .withAuth(new TargetAuth.OAuth2(tokenUrl, "shop", TargetSettings.MASK, null))
                .withTls(new TargetTls(null, client.cert(), TargetSettings.MASK)));
    assertThat(admin.subscriptions().put("hook", made.settings()).version())
        .isEqualTo(made.version());
    assertThat(settings.toString()).doesNotContain("hunter2", "PRIVATE KEY");
  }

  @Test
  void anOutdatedVersionChangesNothing() {
    Subscriptions subscriptions = admin.subscriptions();
    Subscription first = subscriptions.put("s", pulling("a").build(), "none").resource();
    Subscription second = subscriptions.update("s", s -> s.toBuilder().concurrency(2).build());

    assertRefused(412, () -> subscriptions.put("s", first.settings(), "none"));
    assertRefused(412, () -> subscriptions.put("s", first.settings(), first.version()));
    assertRefused(412, () -> subscriptions.delete("s", false, first.version()));
    assertThat(subscriptions.get("s").settings().concurrency()).isEqualTo(2);
    subscriptions.delete("s", false, second.version());
    assertRefused(404, () -> subscriptions.get("s"));
  }

  @Test
  void aBacklogIsDeletedOnlyByForce() {
    admin.subscriptions().put("s", pulling("a").build());
    admin.publish("a", "x");

    assertRefused(409, () -> admin.subscriptions().delete("s"));
    admin.subscriptions().delete("s", true, null);
    assertThat(admin.subscriptions().list(Paging.FIRST).items()).isEmpty();
  }

  @Test
  void declaringAddsTopicsAndDropsNone() {
    assertThat(admin.subscriptions().declare("s", pulling("a").build()).created()).isTrue();
    Saved<Subscription> again = admin.subscriptions().declare("s", pulling("b").build());

    assertThat(again.created()).isFalse();
    assertThat(again.resource().settings().topics()).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void aBadNameIsInvalid() {
    assertRefused(400, () -> admin.subscriptions().put("../keys/x", pulling("a").build()));
  }

  @Test
  void aClientKeyIsHeldToItsPatterns() {
    Key key = admin.keys().put("partner", Key.Settings.client(List.of("order.*"), List.of()));
    Squirrel partner = as.apply(key.token());

    String id = partner.publish("order.add", "x", m -> m.idempotencyKey("k")).id();
    assertThat(admin.messages().trace(new MessageRef("key:k", "partner")).id()).isEqualTo(id);
    assertThat(partner.identity())
        .extracting(Identity::app, Identity::key, Identity::admin)
        .containsExactly(admin.identity().app(), "partner", false);
    assertThat(admin.keys().get("partner").token()).isNull();
    assertRefused(403, () -> partner.publish("payroll.run", "x"));
    assertRefused(403, () -> partner.keys().list(Paging.FIRST));
  }

  @Test
  void aRotatedTokenWorksAndTheOldOneEndsWithItsGrace() {
    String old = admin.keys().put("service", Key.Settings.owner()).token();
    String fresh = admin.keys().rotate("service", Duration.ZERO).token();

    assertThat(as.apply(fresh).identity().key()).isEqualTo("service");
    eventually().untilAsserted(() -> assertRefused(401, () -> as.apply(old).identity()));
  }

  @Test
  void aFullAppThrottlesAndSaysForHowLong() {
    String app = admin.identity().app();
    App.Settings limits = new App.Settings(null, 1L, null);
    assertThat(admin.apps().put(app, limits).settings()).isEqualTo(limits);

    assertThatThrownBy(() -> numbers(2000).forEach(n -> admin.publish("a", n, m -> m.delay(HOUR))))
        .isInstanceOfSatisfying(
            SquirrelException.Throttled.class, e -> assertThat(e.retryAfter()).isPositive());
    assertThat(Page.all(admin.apps()::list)).extracting(App::name).contains(app, App.DEFAULT);
  }

  @Test
  void aWebhookSourceIsReadBackWithoutItsSecrets() {
    var github =
        new Source.Webhook("git", WebhookVerification.github("hunter2"))
            .withTopicFrom("'git.' + data.kind");
    Source signed = admin.sources().put("git", github);
    Source unsigned =
        admin.sources().put("pay", new Source.Webhook("pay", WebhookVerification.path()));

    assertThat(signed.settings())
        .isEqualTo(github.withVerify(WebhookVerification.github(TargetSettings.MASK)));
    assertThat(admin.sources().get("git")).isEqualTo(signed);
    assertThat(admin.sources().get("pay").path()).isNull();
    assertThat(admin.sources().rotate("pay", null).path())
        .startsWith("/webhooks/")
        .isNotEqualTo(unsigned.path());
    assertThat(unsigned.toString() + github).doesNotContain("/webhooks/", "hunter2");
  }

  @Test
  void aScheduleIsReadBackPausedRunAndResumed() {
    String data = "{\"yuan\":100.50}";
    var yearly = new Source.Schedule("0 2 1 7 *", "Asia/Shanghai", "job").withData(data);
    Source made = admin.sources().put("job", yearly);

    assertThat(made.settings()).isEqualTo(yearly);
    assertThat(made.next()).hasSize(5);
    assertThat(admin.sources().pause("job").paused()).isTrue();
    assertThat(admin.messages().body(admin.sources().run("job").id()).asText()).isEqualTo(data);
    assertThat(admin.sources().resume("job")).isEqualTo(made);
    assertThatThrownBy(() -> admin.sources().put("job", yearly.withData("{oops")))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContaining("data is not valid JSON");
  }

  @Test
  void whatNeedsABrokerIsRefusedWithoutOne() {
    admin.keys().put("service", Key.Settings.owner());

    assertThat(admin.sources().list(Paging.FIRST).items()).isEmpty();
    assertThatThrownBy(() -> admin.sources().put("s", new Source.Amqp("x", List.of("#"), null)))
        .isInstanceOf(SquirrelException.class)
        .hasMessageContaining("squirrel.mq");
    assertThatThrownBy(() -> admin.keys().amqpCredentials("service"))
        .isInstanceOf(SquirrelException.class)
        .hasMessageContaining("squirrel.mq");
  }
}
