package dev.squirrelmq.spring;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tenant that the current thread works for. While a message or a push is handled it is that
 * message's, and a publish that names no tenant takes it.
 */
public final class SquirrelContext {
  private static final ThreadLocal<@Nullable String> TENANT = new ThreadLocal<>();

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

  /** Closing it brings back the tenant from before. */
  public interface Scope extends AutoCloseable {
    @Override
    void close();
  }
}
