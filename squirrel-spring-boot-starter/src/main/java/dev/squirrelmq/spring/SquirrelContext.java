package dev.squirrelmq.spring;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tenant that the current thread works for. While a message or a push is handled it is that
 * message's, and a publish that names no tenant takes it.
 */
public final class SquirrelContext {
  private static final ThreadLocal<@Nullable String> TENANT = new ThreadLocal<>();
  private static final ThreadLocal<Boolean> OUTSIDE = ThreadLocal.withInitial(() -> false);

  private SquirrelContext() {}

  public static Optional<String> tenant() {
    return Optional.ofNullable(TENANT.get());
  }

  /** Works for a tenant, or for none, until the scope is closed. */
  public static Scope withTenant(@Nullable String tenant) {
    String before = TENANT.get();
    TENANT.set(tenant);
    return () -> TENANT.set(before);
  }

  /**
   * Until the scope is closed, this thread's publishes, cancels and reschedules belong to no
   * transaction. They are sent at once, also if the transaction around them rolls back.
   */
  public static Scope outsideTransactions() {
    boolean before = OUTSIDE.get();
    OUTSIDE.set(true);
    return () -> OUTSIDE.set(before);
  }

  public static boolean isOutsideTransactions() {
    return OUTSIDE.get();
  }

  /** Closing a scope restores the thread's previous context. */
  public interface Scope extends AutoCloseable {
    @Override
    void close();
  }
}
