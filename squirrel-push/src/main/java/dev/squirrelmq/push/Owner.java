package dev.squirrelmq.push;

import io.vertx.core.Context;
import java.util.List;

/**
 * What the subscriptions of one key share. An owner has its own lookup threads and only some of the
 * event loops, so that trouble with its receivers spares other owners.
 */
final class Owner {
  private final List<Context> loops;
  private final HostResolver resolver;
  private final Stagger failures = new Stagger(System.nanoTime());

  Owner(List<Context> loops, HostResolver resolver) {
    this.loops = loops;
    this.resolver = resolver;
  }

  /** All its pushes to one host run on one loop, where they can share connections. */
  Context loopFor(PushUrl url) {
    return loops.get(Math.floorMod(url.authority().hashCode(), loops.size()));
  }

  HostResolver resolver() {
    return resolver;
  }

  /** Spreads out its pushes that end without a reply. */
  Stagger failures() {
    return failures;
  }
}
