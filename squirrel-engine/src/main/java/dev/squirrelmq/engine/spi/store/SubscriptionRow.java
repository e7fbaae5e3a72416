package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subscription.
 *
 * @param declared what code last declared, to tell an operator's changes from it
 * @param targetSetBy the key whose rights decide which addresses a push may reach
 * @param deadLetterSetBy the key that dead letters are published as
 * @param gone whether it is paused because its receiver answered that it is gone
 */
public record SubscriptionRow(
    long id,
    long appId,
    String name,
    SubscriptionSettings settings,
    @Nullable SubscriptionSettings declared,
    long version,
    long ownerId,
    long targetSetBy,
    long deadLetterSetBy,
    boolean paused,
    boolean gone,
    Secrets secrets,
    boolean deleted) {

  public boolean isPull() {
    return settings.target() instanceof TargetSettings.Pull;
  }

  /** Whether it counts as a consumer of its messages. A subscription that only watches does not. */
  public boolean consumes() {
    return settings.passive() == null;
  }

  public boolean dependsOn(long keyId) {
    return ownerId == keyId || targetSetBy == keyId || deadLetterSetBy == keyId;
  }

  public SubscriptionRow withPaused(boolean nowPaused, long newVersion) {
    return with(nowPaused, nowPaused && gone, secrets, newVersion);
  }

  public SubscriptionRow asGone(long newVersion) {
    return with(true, true, secrets, newVersion);
  }

  public SubscriptionRow withSecrets(Secrets rotated, long newVersion) {
    return with(paused, gone, rotated, newVersion);
  }

  private SubscriptionRow with(
      boolean nowPaused, boolean nowGone, Secrets nowSecrets, long newVersion) {
    return new SubscriptionRow(
        id,
        appId,
        name,
        settings,
        declared,
        newVersion,
        ownerId,
        targetSetBy,
        deadLetterSetBy,
        nowPaused,
        nowGone,
        nowSecrets,
        deleted);
  }

  /** A deleted subscription keeps its name for traces, and loses its secrets. */
  public SubscriptionRow asDeleted(long newVersion) {
    SubscriptionSettings bare = SubscriptionSettings.builder(TargetSettings.pull(), "#").build();
    return new SubscriptionRow(
        id,
        appId,
        name,
        bare,
        null,
        newVersion,
        ownerId,
        targetSetBy,
        deadLetterSetBy,
        true,
        false,
        new Secrets("", null, 0),
        true);
  }

  /** What signs pushes: the present secret, and the one before it until a rotation's grace ends. */
  public record Secrets(String current, @Nullable String old, long oldUntil) {
    public List<String> at(long now) {
      return old != null && now < oldUntil ? List.of(current, old) : List.of(current);
    }

    @Override
    public String toString() {
      return TargetSettings.MASK;
    }
  }
}
