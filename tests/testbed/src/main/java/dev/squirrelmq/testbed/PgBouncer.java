package dev.squirrelmq.testbed;

/** A private PgBouncer in front of a PostgreSQL server. */
public final class PgBouncer extends Server {
  private PgBouncer(Postgres server, String mode) {
    super("pgbouncer", 1, String.valueOf(server.port()), mode);
  }

  /** The mode is "session" or "transaction". */
  public static PgBouncer start(Postgres server, String mode) {
    var pooler = new PgBouncer(server, mode);
    pooler.resume();
    return pooler;
  }

  @Override
  boolean isReady() {
    return Ports.accepts(port());
  }
}
