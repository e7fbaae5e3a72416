package dev.squirrelmq.transactions;

import dev.squirrelmq.spring.TenantHolder;

/** An application's own place for the tenant, which its routers read. */
public final class Tenant implements TenantHolder {
  private static final ThreadLocal<String> CURRENT = new InheritableThreadLocal<>();

  public static String current() {
    return CURRENT.get();
  }

  public static void as(String tenant, Runnable work) {
    String before = CURRENT.get();
    CURRENT.set(tenant);
    try {
      work.run();
    } finally {
      CURRENT.set(before);
    }
  }

  @Override
  public String get() {
    return CURRENT.get();
  }

  @Override
  public void set(String tenant) {
    CURRENT.set(tenant);
  }
}
