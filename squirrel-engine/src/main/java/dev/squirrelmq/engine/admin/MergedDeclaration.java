package dev.squirrelmq.engine.admin;

import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges what code declares into a subscription that others may have changed.
 *
 * @param settings what the subscription is to have
 * @param declared what is to count as declared from now on
 */
record MergedDeclaration(SubscriptionSettings settings, SubscriptionSettings declared) {
  static MergedDeclaration merge(SubscriptionRow present, SubscriptionSettings now) {
    SubscriptionSettings earlier = present.declared();
    List<String> earlierTopics = earlier == null ? List.of() : earlier.topics();
    // A topic that was declared before and is missing now was removed by an operator.
    List<String> newTopics =
        now.topics().stream().filter(topic -> !earlierTopics.contains(topic)).toList();
    Fields fields = new Fields(present.settings(), earlier, now);
    TargetSettings target = fields.source(SubscriptionSettings::target).target();
    SubscriptionSettings merged =
        new SubscriptionSettings(
            union(present.settings().topics(), newTopics),
            target,
            fields.source(SubscriptionSettings::retry).retry(),
            fields.source(SubscriptionSettings::concurrency).concurrency(),
            fields.source(SubscriptionSettings::ratePerSecond).ratePerSecond(),
            fields.source(SubscriptionSettings::filter).filter(),
            fields.source(SubscriptionSettings::transform).transform(),
            fields.source(SubscriptionSettings::ttl).ttl(),
            fields.source(SubscriptionSettings::maxBacklog).maxBacklog(),
            fields.source(SubscriptionSettings::deadLetterTopic).deadLetterTopic(),
            fields.source(SubscriptionSettings::onDead).onDead(),
            target instanceof TargetSettings.Pull
                ? fields.source(SubscriptionSettings::expiresAfterIdle).expiresAfterIdle()
                : null,
            fields.source(SubscriptionSettings::alertAfter).alertAfter(),
            fields.source(SubscriptionSettings::passive).passive(),
            null,
            fields.source(SubscriptionSettings::description).description());
    return new MergedDeclaration(
        merged, now.toBuilder().topics(union(earlierTopics, newTopics)).build());
  }

  private static List<String> union(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }

  private record Fields(
      SubscriptionSettings present,
      @Nullable SubscriptionSettings earlier,
      SubscriptionSettings now) {
    /** A field follows the code for as long as it is what the code last said. */
    SubscriptionSettings source(Function<SubscriptionSettings, @Nullable Object> field) {
      return earlier != null && Objects.equals(field.apply(present), field.apply(earlier))
          ? now
          : present;
    }
  }
}
