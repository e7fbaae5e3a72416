package dev.squirrelmq.spring.inbox;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.spring.datasource.DataSourceRouting;
import dev.squirrelmq.spring.datasource.DynamicDatasource;
import dev.squirrelmq.spring.inbox.Branches.Branch;
import dev.squirrelmq.spring.transaction.AnnotatedCall;
import dev.squirrelmq.spring.transaction.JdbcTransaction;
import dev.squirrelmq.spring.transaction.SpreadTransaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.CannotCreateTransactionException;

/**
 * The connection that a listener's code sees behind a router. Each statement goes where it would go
 * without the inbox: to the thread's route, or inside a {@code @Transactional} method to the route
 * on which that began.
 */
final class RoutedConnection extends ConnectionHolder implements SpreadTransaction {
  /** A replica takes no mark, so a branch gets one only for a statement that may write. */
  private static final Pattern READ =
      Pattern.compile(
          "(?is)(?:\\s|\\(|/\\*.*?\\*/|--[^\\n]*+)*+"
              + "(?:select|show|with(?!.*\\b(?:insert|update|delete|merge)\\b))\\b");

  private final Branches branches;
  private final boolean lazy;
  private final Set<String> dynamicTransactions = new HashSet<>();
  private @Nullable Branch pinned;

  RoutedConnection(Branches branches, DataSource router) {
    super(proxy(Connection.class, (unused, method, arguments) -> null));
    this.branches = branches;
    this.lazy = DataSourceRouting.isLazy(router);
    setConnection(proxy(Connection.class, this::onConnection));
  }

  @Override
  public Part partForOutbox() throws SQLException {
    joinDynamicTransaction();
    Branch written = branches.lastWritten();
    Branch branch = written == null ? route() : written;
    branches.beforeWrite(branch);
    return new Part(branch.connection, branch.origin);
  }

  /** Spring's manager asks this when a method begins a transaction or joins this one. */
  @Override
  protected boolean isTransactionActive() {
    boolean active = super.isTransactionActive();
    if (active && !isInAnnotatedCall()) {
      try {
        pinned = lazy ? null : branches.current();
      } catch (SQLException e) {
        throw new CannotCreateTransactionException("Could not open a JDBC connection", e);
      }
    }
    return active;
  }

  private @Nullable Object onConnection(Object self, Method method, @Nullable Object[] arguments)
      throws Throwable {
    switch (method.getName()) {
      case "commit" -> branches.commit();
      case "rollback" -> {
        if (arguments != null && arguments[0] instanceof Branches.Savepoints savepoints) {
          branches.rollback(savepoints);
        } else {
          branches.rollback();
        }
      }
      case "setSavepoint" -> {
        return branches.setSavepoint();
      }
      case "close", "setAutoCommit", "releaseSavepoint" -> {}
      case "setTransactionIsolation" -> branches.setIsolation((int) requireNonNull(arguments[0]));
      case "getAutoCommit", "isClosed" -> {
        return false;
      }
      case "getTransactionIsolation" -> {
        // Spring asks before the transaction begins, when there may be no route yet.
        return super.isTransactionActive()
            ? route().connection.getTransactionIsolation()
            : Connection.TRANSACTION_NONE;
      }
      case "equals", "hashCode", "toString" -> {
        return method.getName().equals("equals") ? self == arguments[0] : method.invoke(branches);
      }
      default -> {
        return onBranch(route(), method, arguments);
      }
    }
    return null;
  }

  private @Nullable Object onBranch(Branch branch, Method method, @Nullable Object[] arguments)
      throws Throwable {
    if (method.getName().startsWith("prepare")) {
      beforeStatement(branch, arguments);
    }
    Object result = invoke(branch.connection, method, arguments);
    if (!method.getName().equals("createStatement") || result == null) {
      return result;
    }
    return proxy(
        Statement.class,
        (self, call, values) -> {
          if (call.getName().startsWith("execute") || call.getName().equals("addBatch")) {
            beforeStatement(branch, values);
          }
          return invoke(result, call, values);
        });
  }

  private void beforeStatement(Branch branch, @Nullable Object @Nullable [] arguments)
      throws SQLException {
    if (arguments != null && arguments[0] instanceof String sql && !READ.matcher(sql).lookingAt()) {
      joinDynamicTransaction();
      branches.beforeWrite(branch);
    }
  }

  private Branch route() throws SQLException {
    if (!isInAnnotatedCall()) {
      return branches.current();
    }
    if (pinned == null) {
      pinned = branches.current();
    }
    return pinned;
  }

  private boolean isInAnnotatedCall() {
    AnnotatedCall call = AnnotatedCall.current();
    return call != null && equals(JdbcTransaction.holderOf(call));
  }

  /** A {@code @DSTransactional} method takes part as a {@code @Transactional} one does. */
  private void joinDynamicTransaction() {
    String id = DynamicDatasource.transactionId();
    if (id != null && dynamicTransactions.add(id)) {
      DynamicDatasource.enlist(
          "squirrel-inbox",
          proxy(
              Connection.class,
              (self, method, arguments) -> {
                if (method.getName().equals("rollback")) {
                  setRollbackOnly();
                }
                return method.getDeclaringClass() == Object.class
                    ? method.invoke(id, arguments)
                    : null;
              }));
    }
  }

  private static @Nullable Object invoke(
      Object target, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getTargetException();
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    ClassLoader loader = RoutedConnection.class.getClassLoader();
    return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, handler));
  }
}
