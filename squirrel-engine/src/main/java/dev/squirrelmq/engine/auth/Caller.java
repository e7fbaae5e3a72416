package dev.squirrelmq.engine.auth;

import dev.squirrelmq.Key;

/**
 * Who is acting, and in which app. What it may do is looked up anew for each call.
 *
 * @param name the name that traces and the audit log show
 */
public record Caller(String app, long keyId, String name) {
  public static final long ADMIN_ID = 0;

  /** What comes in from a broker is published under this id. */
  public static final long BROKER_ID = -1;

  public static Caller admin(String app) {
    return new Caller(app, ADMIN_ID, Key.ADMIN);
  }

  public boolean isAdmin() {
    return keyId == ADMIN_ID;
  }
}
