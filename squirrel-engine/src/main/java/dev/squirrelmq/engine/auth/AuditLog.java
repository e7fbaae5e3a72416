package dev.squirrelmq.engine.auth;

import dev.squirrelmq.Rules;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log of administrative changes, with who made them. */
public final class AuditLog {
  private static final Logger LOG = LoggerFactory.getLogger("dev.squirrelmq.audit");

  private AuditLog() {}

  /** Logs a change. {@code action} is the engine's own text; {@code subject} may be a user's. */
  public static void log(Caller caller, String action, String subject) {
    LOG.info("{} in app {}: {} {}", caller.name(), caller.app(), action, Rules.quote(subject));
  }
}
