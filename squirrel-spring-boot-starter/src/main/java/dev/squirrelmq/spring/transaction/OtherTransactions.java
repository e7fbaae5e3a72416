package dev.squirrelmq.spring.transaction;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** Notices the transactions that are neither JDBC nor JPA ones. It needs no spring-jdbc. */
public final class OtherTransactions implements SmartInitializingSingleton {
  /** The packages of JDBC and JPA, and of what takes part in their transactions. */
  private static final List<String> RELATIONAL =
      List.of("org.springframework.jdbc.", "org.springframework.orm.", "org.mybatis.");

  private static final String JTA = "org.springframework.transaction.jta.JtaTransactionManager";
  private static final int JTA_MARKED_ROLLBACK = 1;

  private final boolean reactive;
  private final Supplier<List<TransactionManager>> managers;

  OtherTransactions(ListableBeanFactory beans) {
    reactive =
        beans.getBeanNamesForType(ReactiveTransactionManager.class, false, false).length > 0
            || ClassUtils.isPresent(
                "org.springframework.r2dbc.connection.R2dbcTransactionManager",
                OtherTransactions.class.getClassLoader());
    managers =
        SingletonSupplier.of(
            () ->
                beans.getBeansOfType(TransactionManager.class, false, true).values().stream()
                    .filter(manager -> !isRelational(manager))
                    .toList());
  }

  /** A first call during the shutdown could no longer look up beans. */
  @Override
  public void afterSingletonsInstantiated() {
    var unused = managers.get();
  }

  /** The error for a call in a transaction that no outbox row can commit with. */
  static IllegalTransactionStateException refusal(String transaction) {
    return new IllegalTransactionStateException(
        "Squirrel cannot make this call part of "
            + transaction
            + ", so it could be sent without a commit, or lost after one. Call Squirrel inside a"
            + " JDBC or JPA transaction, or outside any. To send at once, whatever the transaction"
            + " does, wrap the call in SquirrelContext.outsideTransactions().");
  }

  /** A reactive transaction lives in Reactor's context, which a plain method call cannot see. */
  void refuseIfReactive() {
    if (reactive && CallSite.innermost() == CallSite.REACTOR) {
      throw refusal(
          "a reactive transaction, such as R2DBC's, which this Reactor pipeline may be in");
    }
  }

  /** Whether the application has a manager for anything but JDBC and JPA. */
  boolean areInUse() {
    return !managers.get().isEmpty();
  }

  boolean isInJta() {
    return managers.get().stream().anyMatch(manager -> isJta(manager) && isActiveJta(manager));
  }

  /** Whether the thread is in an {@code afterCompletion} callback. */
  boolean hasEnded() {
    return !TransactionSynchronizationManager.isSynchronizationActive()
        && (TransactionSynchronizationManager.isActualTransactionActive()
            || !TransactionSynchronizationManager.getResourceMap().isEmpty()
            || areInUse())
        && CallSite.innermost() == CallSite.AFTER_COMPLETION;
  }

  /**
   * Whether a transaction is open whose manager runs no callbacks, as Rabbit's, JMS's and Kafka's.
   * Only for a thread that is in no JDBC or JPA transaction.
   */
  boolean isOpenWithoutCallbacks() {
    if (OnCommit.isInTransaction()) {
      return false;
    }
    AnnotatedCall call = AnnotatedCall.current();
    boolean unsynchronized = !TransactionSynchronizationManager.isSynchronizationActive();
    return isOpenSince(0)
        || (unsynchronized && call != null)
        || (unsynchronized && areInUse() && CallSite.innermost() == CallSite.TEMPLATE);
  }

  /**
   * Whether such a transaction has bound its resource at this {@link BindingOrder} time or later.
   */
  boolean isOpenSince(long time) {
    boolean inSynchronizedTransaction = OnCommit.isInTransaction();
    for (Map.Entry<Object, Object> bound :
        TransactionSynchronizationManager.getResourceMap().entrySet()) {
      if (bound.getValue() instanceof ResourceHolderSupport resource
          && resource.isSynchronizedWithTransaction()
          && !isRelational(resource)
          && BindingOrder.of(resource).time() >= time
          // A transacted RabbitTemplate binds a resource too, but only takes part.
          && (!inSynchronizedTransaction || (hasManager(bound.getKey()) && mayBeInnermost()))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether the running callback may belong to a manager that has bound nothing to the thread.
   * Spring does not say whose commit has called it.
   */
  boolean mayOwnTheCallback() {
    if (!areInUse()) {
      return false;
    }
    CallSite site = CallSite.innermost();
    return site == CallSite.AFTER_COMMIT || (site == CallSite.BEFORE_COMMIT && mayBeInnermost());
  }

  /** Whether the JDBC and JPA transactions leave a part of the stack unexplained. */
  private static boolean mayBeInnermost() {
    AnnotatedCall call = AnnotatedCall.current();
    if (call != null && CallSite.innermost() == CallSite.ANNOTATED_METHOD) {
      return JdbcTransaction.holderOf(call) == null;
    }
    return CallSite.depth() > JdbcTransaction.open().size();
  }

  @SuppressWarnings("ReferenceEquality") // Spring keys a resource by its factory.
  private boolean hasManager(Object factory) {
    return managers.get().stream()
        .anyMatch(
            manager ->
                manager instanceof ResourceTransactionManager owner
                    && owner.getResourceFactory() == factory);
  }

  private static boolean isRelational(Object managerOrResource) {
    return anyClassOf(managerOrResource, RELATIONAL);
  }

  private static boolean isJta(Object manager) {
    return anyClassOf(manager, List.of(JTA));
  }

  /** By name, since these classes may be missing. */
  private static boolean anyClassOf(Object object, List<String> prefixes) {
    for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
      if (prefixes.stream().anyMatch(type.getName()::startsWith)) {
        return true;
      }
    }
    return false;
  }

  /** By reflection, since JTA is in the package javax on Spring 5, and in jakarta later. */
  private static boolean isActiveJta(Object manager) {
    Method getter = ClassUtils.getMethod(manager.getClass(), "getUserTransaction");
    Object transaction = ReflectionUtils.invokeMethod(getter, manager);
    Method status = ClassUtils.getMethod(getter.getReturnType(), "getStatus");
    return (int) requireNonNull(ReflectionUtils.invokeMethod(status, transaction))
        <= JTA_MARKED_ROLLBACK;
  }
}
