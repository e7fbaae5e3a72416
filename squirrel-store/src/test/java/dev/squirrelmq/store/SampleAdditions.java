package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.Futures;
import dev.squirrelmq.History;
import dev.squirrelmq.HistoryQuery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Source;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.WebhookVerification;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a fixture holds from format 2 on, beside the {@link SampleData}. */
final class SampleAdditions {
  private static final String APP = "more";
  private static final App.Settings SETTINGS =
      new App.Settings(null, null, null, Duration.ofDays(30), List.of("orders"));
  private static final TargetSettings BATCHED =
      TargetSettings.http("https://receiver.example/batches")
          .withBatch(new TargetSettings.Batch(50, Duration.ofMillis(20)))
          .withAuth(new TargetAuth.Basic("shop", "not-a-secret"));
  private static final Source.Schedule EACH_MINUTE =
      new Source.Schedule("60", "UTC", "tick").withMissed(Source.Missed.ALL);

  /** The first is stored with LZ4, and the second with Deflate. */
  private static final List<Body> COMPRESSED = List.of(orders(20), orders(200));

  private SampleAdditions() {}

  static void fill(Function<InstantSource, Store> opener, Properties handedOut) {
    try (Rig rig = new Rig(opener)) {
      Squirrel app = rig.engine().admin(APP);
      app.apps().put(APP, SETTINGS);
      handedOut.put("viewer", app.keys().put("viewer", Key.Settings.viewer(true)).token());
      app.subscriptions().put("batched", SubscriptionSettings.builder(BATCHED, "unused").build());
      app.subscriptions()
          .put(
              "work", SubscriptionSettings.builder(TargetSettings.pull(), "order", "tick").build());
      app.sources().put("clock", EACH_MINUTE);
      app.sources().put("github", new Source.Webhook("in", WebhookVerification.github("signing")));

      app.publish("order", "skipped", message -> message.idempotencyKey("skipped"));
      Futures.await(app.inlet("work").skip(List.of(pull(app).get(0).receipt())));
      app.publish("order", "private", message -> message.idempotencyKey("erased").tenant("gone"));
      app.messages().erase(Erasure.ofTenant("gone"));
      COMPRESSED.forEach(body -> app.publish("order", body));
    }
  }

  static void verify(Function<InstantSource, Store> opener, Properties handedOut) {
    try (Rig rig = new Rig(opener)) {
      Squirrel app = rig.engine().admin(APP);
      Squirrel viewer =
          Futures.await(rig.engine().authenticate(handedOut.getProperty("viewer"), null));
      assertThat(viewer.identity().permissions()).isEqualTo(Key.Settings.viewer(true));
      assertThat(app.apps().get(APP).settings()).isEqualTo(SETTINGS);
      assertThat(app.subscriptions().get("batched").settings().target().withoutSecrets())
          .isEqualTo(BATCHED.withoutSecrets());
      assertThat(app.sources().get("clock").settings()).isEqualTo(EACH_MINUTE);
      assertThat(app.sources().get("github").settings().type()).isEqualTo("webhook");
      assertThat(app.audit(AuditQuery.of(AuditEntry.Kind.SOURCE, "clock"), Paging.FIRST).items())
          .hasSize(1);

      assertThat(app.messages().trace("key:skipped").deliveries().get(0).attempts())
          .extracting(Trace.Attempt::skipped)
          .containsExactly(true);
      Trace erased = app.messages().trace("key:erased");
      assertThat(erased.erased()).isTrue();
      assertThat(erased.deliveries().get(0).discardReason()).isEqualTo(Trace.Leg.ERASED);
      assertThat(pull(app)).extracting(it -> it.message().body()).isEqualTo(COMPRESSED);

      rig.move(Duration.ofMinutes(2));
      Rig.eventually(
          () -> assertThat(app.subscriptions().get("work").stats().pending()).isEqualTo(4));
      assertThat(app.history(HistoryQuery.LAST_HOUR).items())
          .extracting(History.Interval::published)
          .contains(4L);
    }
  }

  private static List<Delivery> pull(Squirrel app) {
    return Futures.await(
        app.inlet("work").pull(new Inlet.Request(10, Duration.ZERO, Duration.ofHours(1))));
  }

  private static Body orders(int count) {
    return Body.text(
        new Random(count)
            .ints(count, 0, 1_000_000)
            .mapToObj(id -> "order " + id + " is ready to ship")
            .collect(Collectors.joining("\n")));
  }
}
