package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.TargetSettings;
import java.util.List;
import java.util.function.Supplier;

/** Makes the targets of push subscriptions. */
public interface Pusher {
  /**
   * Refuses a target that can never work or is not allowed, with a {@code SquirrelException}. It
   * does no I/O.
   */
  void check(TargetSettings.Http target, boolean privateAddresses);

  /** Opens a target without blocking. It is closed and opened anew when its endpoint changes. */
  Target open(Endpoint endpoint);

  /**
   * One push subscription.
   *
   * @param ownerId stands for the key that owns it
   * @param privateAddresses whether it may connect to non-public addresses
   * @param setByClient whether a client key chose the target
   * @param secrets the {@code whsec_} secrets that sign now: two during a rotation's grace
   */
  record Endpoint(
      String app,
      String subscription,
      TargetSettings.Http target,
      long ownerId,
      boolean privateAddresses,
      boolean setByClient,
      Supplier<List<String>> secrets) {}
}
