package dev.squirrelmq.spring;

import org.jspecify.annotations.Nullable;

/**
 * An application's own place for the current thread's tenant. Given as a bean, it is read at each
 * publish and set around each message, beside {@link SquirrelContext}.
 */
public interface TenantHolder {
  @Nullable String get();

  void set(@Nullable String tenant);
}
