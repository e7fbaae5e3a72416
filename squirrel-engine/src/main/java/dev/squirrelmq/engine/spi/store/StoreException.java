package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.SquirrelException;
import org.jspecify.annotations.Nullable;

/** The store could not do what was asked. A write that ends so may still have been committed. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean outage;

  public StoreException(String message, @Nullable Throwable cause, boolean outage) {
    super(message, cause);
    this.outage = outage;
  }

  /** Whether the store as a whole is away or full, so that other work would fail too. */
  public boolean outage() {
    return outage;
  }

  /** The failure as a caller may see it. */
  public static Throwable forCaller(Throwable failure) {
    return failure instanceof StoreException e ? e.refusal() : failure;
  }

  /** What a caller is told. The database's own words stay in the log. */
  public SquirrelException.Unavailable refusal() {
    return new SquirrelException.Unavailable(
        "store-unavailable",
        "the store is away, full or damaged; try again, and if it lasts, see the node's log",
        this);
  }
}
