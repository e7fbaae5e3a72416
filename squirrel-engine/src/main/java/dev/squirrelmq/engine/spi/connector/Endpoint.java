package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.TargetSettings;
import java.util.List;
import java.util.function.Supplier;

/**
 * The subscription that a target is opened for.
 *
 * @param ownerId stands for the key that owns the subscription
 * @param privateAddresses whether the target may connect to addresses that are not public
 * @param setByClient whether a client key chose the target
 * @param secrets the {@code whsec_} secrets that sign now: two during a rotation's grace
 */
public record Endpoint(
    String app,
    String subscription,
    TargetSettings target,
    long ownerId,
    boolean privateAddresses,
    boolean setByClient,
    Supplier<List<String>> secrets) {
  /** The target, for a connector that serves one type. */
  public <T extends TargetSettings> T target(Class<T> type) {
    return type.cast(target);
  }
}
