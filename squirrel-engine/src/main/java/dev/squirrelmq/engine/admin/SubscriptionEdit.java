package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Key;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.TopicTrie;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One caller's change to a subscription's settings. Rights are checked for what changes only, so
 * that what was read can always be put back.
 */
final class SubscriptionEdit {
  private static final int MOST_SUBSCRIPTIONS = 100_000;

  /** Bounds what one third party can add to the cost of routing. */
  private static final int MOST_CLIENT_WORDS = 2000;

  private final AppTransaction tx;
  private final Access access;
  private final Connectors connectors;
  private final String name;
  private final @Nullable SubscriptionRow before;

  SubscriptionEdit(AppTransaction tx, Access access, Connectors connectors, String name) {
    Rules.name("subscription", name);
    this.tx = tx;
    this.access = access;
    this.connectors = connectors;
    this.name = name;
    this.before = access.app().subscriptions().containsKey(name) ? access.subscription(name) : null;
  }

  Result put(SubscriptionSettings settings, @Nullable String ifVersion) {
    NamedResources.requireVersion(before == null ? null : before.version(), ifVersion);
    return save(settings, before == null ? null : before.declared());
  }

  Result declare(SubscriptionSettings settings) {
    MergedDeclaration declaration =
        before == null
            ? new MergedDeclaration(settings, settings)
            : MergedDeclaration.merge(before, settings);
    return save(declaration.settings(), declaration.declared());
  }

  private Result save(SubscriptionSettings requested, @Nullable SubscriptionSettings declared) {
    long ownerId = ownerId(requested.owner());
    SubscriptionSettings settings =
        requested.toBuilder().target(unmasked(requested.target())).owner(null).build();
    requireTopics(Access.ofKey(access.app(), ownerId), settings.topics());
    long targetSetBy = checkTarget(settings.target());
    long deadLetterSetBy = checkDeadLetterTopic(settings.deadLetterTopic());
    if (before == null) {
      Integer most = access.app().row().settings().maxSubscriptions();
      NamedResources.requireRoom(
          access.app().subscriptions().size(),
          most == null ? MOST_SUBSCRIPTIONS : Math.min(most, MOST_SUBSCRIPTIONS),
          "subscriptions");
    }
    if (before == null
        || !before.settings().equals(settings)
        || before.ownerId() != ownerId
        || !Objects.equals(before.declared(), declared)) {
      tx.reconfigure(
          (tables, version) ->
              tables
                  .subscriptions()
                  .put(
                      new SubscriptionRow(
                          before == null ? version : before.id(),
                          access.app().id(),
                          name,
                          settings,
                          declared,
                          version,
                          ownerId,
                          targetSetBy,
                          deadLetterSetBy,
                          before != null && before.paused(),
                          before != null && before.gone(),
                          before == null
                              ? new SubscriptionRow.Secrets(Secret.newSigningSecret(), null, 0)
                              : before.secrets(),
                          false)));
    }
    SubscriptionRow after = requireNonNull(tx.app().subscriptions().get(name));
    new SettingsAudit(tx, access).subscription(name, before, after);
    if (settings.expiresAfterIdle() != null) {
      tx.changes(after.id()).setPulledAt(tx.now());
    }
    return new Result(before, after, tx.app(), needsFollowUp(after));
  }

  /**
   * A follow-up reads the whole backlog, so only a change that can free deliveries gets one. The
   * need is stored, so that a repeated call completes a follow-up that was cut short.
   */
  private boolean needsFollowUp(SubscriptionRow after) {
    if (before == null) {
      return false;
    }
    if (!before.settings().target().equals(after.settings().target())
        || before.settings().onDead() != after.settings().onDead()) {
      tx.flushAndUpdate(tables -> tables.counters().setNeedsFollowUp(after.id(), true));
      return true;
    }
    return tx.flushAndQuery(tables -> tables.counters().needsFollowUp(after.id()));
  }

  private long ownerId(@Nullable String owner) {
    if (owner == null) {
      return before == null ? access.caller().ownerId() : before.ownerId();
    }
    if (!owner.equals(access.caller().name())) {
      access.requireOwner("name another key as the owner");
    }
    if (owner.equals(Key.ADMIN)) {
      return Caller.ADMIN_ID;
    }
    KeyRow key = access.app().keys().get(owner);
    if (key == null) {
      throw Rules.broken("owner", owner, "unknown-key", "must be the name of a key in this app");
    }
    if (key.settings().role() == Key.Role.VIEWER
        && (before == null || before.ownerId() != key.id())) {
      throw Rules.broken("owner", owner, "is a viewer key, which cannot own a subscription");
    }
    return key.id();
  }

  private void requireTopics(Access owner, List<String> topics) {
    boolean sameOwner = before != null && before.ownerId() == owner.caller().keyId();
    Set<String> allowedBefore =
        before != null && sameOwner ? Set.copyOf(before.settings().topics()) : Set.of();
    if (!owner.isClient() || allowedBefore.containsAll(topics)) {
      return;
    }
    List<SubscriptionRow> others =
        owner.subscriptions().stream().filter(other -> !other.name().equals(name)).toList();
    if (!sameOwner) {
      NamedResources.requireRoom(others.size(), Limits.CLIENT_SUBSCRIPTIONS, "subscriptions");
    }
    long words =
        Stream.concat(
                topics.stream(),
                others.stream().flatMap(other -> other.settings().topics().stream()))
            .mapToLong(SubscriptionEdit::cost)
            .sum();
    if (words > MOST_CLIENT_WORDS) {
      throw new SquirrelException.Forbidden(
          "too-many-topics",
          "the topics of a client key's subscriptions may have "
              + MOST_CLIENT_WORDS
              + " words in all, counting each from its first wildcard on and a plain one as one; these make "
              + words);
    }
    topics.stream()
        .filter(pattern -> !allowedBefore.contains(pattern))
        .forEach(owner::requireSubscribe);
  }

  /** The words before the first wildcard lead one way only, and cost a match next to nothing. */
  private static long cost(String pattern) {
    return Math.max(
        1,
        TopicTrie.words(pattern).stream()
            .dropWhile(word -> !word.equals("*") && !word.equals("#"))
            .count());
  }

  /** Returns the key that counts as having set the target. */
  private long checkTarget(TargetSettings target) {
    if (before != null && before.settings().target().equals(target)) {
      return before.targetSetBy();
    }
    if (connectors.isBroker(target)) {
      access.requireOwner("set a target of type " + target.type());
    }
    connectors.validate(target, Access.mayReachPrivate(access.app(), access.caller().keyId()));
    KafkaGrants.require(access, target);
    return access.caller().keyId();
  }

  /** Returns the key that dead letters are published as. */
  private long checkDeadLetterTopic(@Nullable String topic) {
    if (topic == null) {
      return Caller.ADMIN_ID;
    }
    if (before != null && topic.equals(before.settings().deadLetterTopic())) {
      return before.deadLetterSetBy();
    }
    access.requireTopic("deadLetterTopic", topic);
    return access.caller().keyId();
  }

  private TargetSettings unmasked(TargetSettings target) {
    TargetSettings earlier = before == null ? TargetSettings.pull() : before.settings().target();
    TargetSettings unmasked = TargetSecrets.restore(target, earlier);
    if (before != null && !unmasked.equals(target) && !unmasked.equals(earlier)) {
      access.requireMayKeepSecrets(before);
    }
    return unmasked;
  }

  /** A subscription before and after, and the app as it is now. */
  record Result(
      @Nullable SubscriptionRow before,
      SubscriptionRow after,
      AppView app,
      boolean needsFollowUp) {}
}
