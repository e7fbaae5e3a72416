package dev.squirrelmq.springtests;

import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;

/** The application's own writes: through JPA if it has that, else through JDBC. */
public class Ledger {
  private final JdbcTemplate jdbc;
  private final EntityManagerFactory jpa;

  Ledger(JdbcTemplate jdbc, ObjectProvider<EntityManagerFactory> jpa) {
    this.jdbc = jdbc;
    this.jpa = jpa.getIfAvailable();
  }

  public void write(String note) {
    Entry entry = new Entry();
    entry.note = note;
    if (jpa == null) {
      jdbc.update("INSERT INTO entry (id, note) VALUES (?, ?)", entry.id, note);
    } else {
      SharedEntityManagerCreator.createSharedEntityManager(jpa).persist(entry);
    }
  }

  public int isolation() {
    return jdbc.execute((ConnectionCallback<Integer>) Connection::getTransactionIsolation);
  }

  public int count(String note) {
    return jdbc.queryForObject("SELECT count(*) FROM entry WHERE note = ?", Integer.class, note);
  }
}
