package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.inbox.Mark;
import dev.squirrelmq.client.jdbc.Location;
import dev.squirrelmq.spring.datasource.DataSourceCatalog;
import dev.squirrelmq.spring.datasource.DataSourceRouting;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.transaction.TransactionDefinition;

/**
 * One message's transaction behind a router: a branch for each database that the work reaches, with
 * a mark in each that it writes to. The branches commit one after the other, once the work is done.
 *
 * <p>The <em>home</em> branch, on the route at the start, is marked before the work and commits
 * last, so an ordinary repeat is skipped without a call. A crash between two commits leaves marks
 * only in other branches. The last branch with writes then proves that all was done. An earlier one
 * has a second mark, which makes the next attempt roll its own repeat of those writes back.
 */
final class Branches implements AutoCloseable {
  private static final String MORE_FOLLOW = Mark.SUFFIX + "part";

  private final JdbcInbox marks;
  private final DataSourceCatalog catalog;
  private final DataSource router;
  private final String subscription;
  private final String messageId;

  /** By pool, or by location where an opaque data source hides the pool. */
  private final Map<Object, Branch> branches = new LinkedHashMap<>();

  private int isolation = TransactionDefinition.ISOLATION_DEFAULT;
  private @Nullable Branch home;
  private boolean repeat;
  private boolean ended;

  Branches(
      JdbcInbox marks,
      DataSourceCatalog catalog,
      DataSource router,
      String subscription,
      String messageId) {
    this.marks = marks;
    this.catalog = catalog;
    this.router = router;
    this.subscription = subscription;
    this.messageId = messageId;
  }

  /** Marks the home branch. There is none if the router has no route until the work sets one. */
  void begin() throws SQLException {
    try {
      home = open();
    } catch (RuntimeException | SQLException noRoute) {
      // If the database is merely down, the work fails in the same way, or has no need of it.
      requireFirstTime();
      return;
    }
    if (!home.committedEarlier) {
      mark(home, subscription);
    }
  }

  /** For the branches that are opened from now on. */
  void setIsolation(int isolation) {
    this.isolation = isolation;
  }

  boolean isRepeat() {
    return repeat;
  }

  /** The branch on the thread's route. */
  Branch current() throws SQLException {
    requireFirstTime();
    return open();
  }

  /** The last branch with writes, if there is one. */
  @Nullable Branch lastWritten() {
    List<Branch> written = inCommitOrder().stream().filter(branch -> branch.written).toList();
    return written.isEmpty() ? null : written.get(written.size() - 1);
  }

  void beforeWrite(Branch branch) throws SQLException {
    requireFirstTime();
    if (!ended && !branch.committedEarlier) {
      if (branch.mark == null) {
        mark(branch, branch.name);
      }
      branch.written = true;
    }
  }

  /** Throws if the work has caught an error that ended a branch or showed a repeat. */
  void verify() throws SQLException {
    requireFirstTime();
    for (Branch branch : branches.values()) {
      if (branch.mark != null) {
        branch.mark.verify();
      }
    }
  }

  void commit() throws SQLException {
    requireFirstTime();
    Branch last = lastWritten();
    if (!ended && last != null) {
      for (Branch branch : branches.values()) {
        if (branch.written && !branch.equals(last)) {
          marks.tryMark(branch.connection, branch.origin, branch.name + MORE_FOLLOW, messageId);
        }
      }
    }
    ended = true;
    for (Branch branch : inCommitOrder()) {
      if (branch.committedEarlier) {
        branch.connection.rollback();
      } else {
        branch.connection.commit();
      }
      branch.open = false;
    }
  }

  void rollback() throws SQLException {
    ended = true;
    for (Branch branch : branches.values()) {
      branch.connection.rollback();
      branch.open = false;
    }
  }

  Savepoints setSavepoint() throws SQLException {
    Map<Branch, Saved> saved = new HashMap<>();
    for (Branch branch : branches.values()) {
      saved.put(branch, new Saved(branch.connection.setSavepoint(), branch.mark, branch.written));
    }
    return new Savepoints(saved);
  }

  void rollback(Savepoints savepoints) throws SQLException {
    for (Branch branch : branches.values()) {
      Saved saved = savepoints.saved.get(branch);
      if (saved == null) {
        branch.connection.rollback();
      } else {
        branch.connection.rollback(saved.savepoint);
      }
      branch.mark = saved == null ? null : saved.mark;
      branch.written = saved != null && saved.written;
    }
  }

  @Override
  public void close() {
    branches.values().forEach(Branch::close);
  }

  private Branch open() throws SQLException {
    DataSource target = DataSourceRouting.currentTarget(router);
    Branch known = branches.get(target);
    if (known != null) {
      return known;
    }
    Branch branch = new Branch(target.getConnection(), catalog.currentDatabase(target));
    try {
      Location location = Location.of(branch.connection);
      known = branches.putIfAbsent(DataSourceRouting.isOpaque(target) ? location : target, branch);
      if (known != null) {
        branch.close();
        return known;
      }
      branch.begin(isolation);
      // Two routes can share a table, and a second mark of one name would wait for the first.
      String route = catalog.nameOf(branch.origin) + "/" + location.schema();
      branch.name = subscription + Mark.SUFFIX + Integer.toHexString(route.hashCode());
      if (!ended) {
        readMarks(branch);
      }
    } catch (SQLException | RuntimeException e) {
      branches.values().remove(branch);
      branch.close();
      throw e;
    }
    requireFirstTime();
    return branch;
  }

  /** An earlier attempt may have had another home, so each branch looks for both kinds of mark. */
  private void readMarks(Branch branch) throws SQLException {
    String partial = branch.name + MORE_FOLLOW;
    List<String> found =
        marks.marksOf(branch.connection, List.of(subscription, branch.name, partial), messageId);
    branch.committedEarlier = found.contains(partial);
    repeat = found.contains(subscription) || (!found.isEmpty() && !branch.committedEarlier);
  }

  private void mark(Branch branch, String name) throws SQLException {
    branch.mark = marks.tryMark(branch.connection, branch.origin, name, messageId);
    repeat = branch.mark == null;
    requireFirstTime();
  }

  private void requireFirstTime() throws SQLException {
    if (repeat) {
      throw new SQLException(
          "The message has been handled before, so Squirrel's inbox ends this call");
    }
  }

  private List<Branch> inCommitOrder() {
    List<Branch> ordered = new ArrayList<>(branches.values());
    ordered.sort(Comparator.comparing(branch -> branch.equals(home)));
    return ordered;
  }

  /** The transaction on one database. */
  static final class Branch {
    final Connection connection;
    final @Nullable DataSource origin;
    private String name = "";
    private @Nullable Mark mark;
    private boolean written;
    private boolean committedEarlier;
    private boolean open;
    private boolean restoreAutoCommit;
    private @Nullable Integer isolationBefore;

    private Branch(Connection connection, @Nullable DataSource origin) {
      this.connection = connection;
      this.origin = origin;
    }

    private void begin(int isolation) throws SQLException {
      if (isolation != TransactionDefinition.ISOLATION_DEFAULT) {
        isolationBefore = connection.getTransactionIsolation();
        connection.setTransactionIsolation(isolation);
      }
      restoreAutoCommit = connection.getAutoCommit();
      connection.setAutoCommit(false);
      open = true;
    }

    private void close() {
      try {
        if (open || committedEarlier) {
          connection.rollback();
        }
        if (restoreAutoCommit) {
          connection.setAutoCommit(true);
        }
        if (isolationBefore != null) {
          connection.setTransactionIsolation(isolationBefore);
        }
      } catch (SQLException broken) {
        // The pool discards a broken connection, and the outcome is known by now.
      } finally {
        JdbcUtils.closeConnection(connection);
      }
    }
  }

  /** A savepoint in each branch that was open at the time. */
  record Savepoints(Map<Branch, Saved> saved) implements Savepoint {
    @Override
    public int getSavepointId() {
      return System.identityHashCode(this);
    }

    @Override
    public String getSavepointName() {
      return "squirrel_" + getSavepointId();
    }
  }

  private record Saved(Savepoint savepoint, @Nullable Mark mark, boolean written) {}
}
