package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.SessionRow;
import dev.squirrelmq.engine.spi.store.SessionTable;
import java.util.List;
import java.util.Optional;

/** The table {@code console_session}. */
record SqlConsoleSessions(SqlSession sql) implements SessionTable {
  @Override
  public Optional<SessionRow> find(String tokenHash) {
    return sql.first(
        "SELECT person, claim_values, ends_at FROM {console_session} WHERE token_hash = ?",
        row -> new SessionRow(tokenHash, row.text(), row.json(Claim.class).values(), row.number()),
        tokenHash);
  }

  @Override
  public List<String> of(String person) {
    return sql.query(
        "SELECT token_hash FROM {console_session} WHERE person = ? ORDER BY ends_at DESC",
        ResultRow::text,
        person);
  }

  @Override
  public void add(SessionRow session) {
    sql.update(
        "INSERT INTO {console_session} (token_hash, person, claim_values, ends_at) VALUES (?, ?, ?, ?)",
        session.tokenHash(),
        session.person(),
        ResultRow.toJson(new Claim(session.claimValues())),
        session.endsAt());
  }

  @Override
  public void remove(String tokenHash) {
    sql.update("DELETE FROM {console_session} WHERE token_hash = ?", tokenHash);
  }

  @Override
  public void removeEnded(long now) {
    sql.update("DELETE FROM {console_session} WHERE ends_at <= ?", now);
  }

  record Claim(List<String> values) {}
}
