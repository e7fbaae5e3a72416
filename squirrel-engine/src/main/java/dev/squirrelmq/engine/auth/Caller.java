package dev.squirrelmq.engine.auth;

import dev.squirrelmq.Key;
import dev.squirrelmq.engine.catalog.PersonRole;
import java.util.HexFormat;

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

  /**
   * A source that the engine serves itself. Its id is negative and follows from its name, so each
   * source has its own idempotency keys and its own share of the writer.
   */
  public static Caller source(String app, String type, String name) {
    long hash = HexFormat.fromHexDigitsToLong(Secret.hash(app + "/" + name), 0, 15);
    return new Caller(app, BROKER_ID - 1 - hash, type + ":" + name);
  }

  /**
   * The id that owns the subscriptions that it makes. A person's belong to the app, as the admin's
   * do.
   */
  public long ownerId() {
    return keyId == PersonRole.OWNER.keyId() ? ADMIN_ID : keyId;
  }

  /** Whether it is a broker or another source, and so has no key. */
  public boolean isSource() {
    return keyId <= BROKER_ID;
  }

  public boolean isAdmin() {
    return keyId == ADMIN_ID;
  }
}
