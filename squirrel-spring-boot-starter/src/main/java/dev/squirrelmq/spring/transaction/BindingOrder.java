package dev.squirrelmq.spring.transaction;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.ResourceHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The order in which a thread's transactions began. Spring binds their resources to the thread in
 * no order, so this notes which are new each time that a manager or Squirrel looks at them.
 */
final class BindingOrder {
  private static final ThreadLocal<BindingOrder> OF_THREAD =
      ThreadLocal.withInitial(BindingOrder::new);

  private final Map<Object, Binding> bindings = new WeakHashMap<>();
  private long clock;
  private WeakReference<@Nullable Object> lastKey = new WeakReference<>(null);
  private WeakReference<@Nullable Object> lastCall = new WeakReference<>(null);

  private BindingOrder() {}

  /** A manager uses this key. Its last use before a new resource shows up is the binding itself. */
  static void keyUsed(Object key) {
    BindingOrder order = OF_THREAD.get();
    order.noteNew();
    order.lastKey = new WeakReference<>(key);
    order.lastCall = currentCall();
  }

  /** When the resource, which is bound to this thread now, was bound. */
  static Binding of(ResourceHolder resource) {
    BindingOrder order = OF_THREAD.get();
    if (!order.bindings.containsKey(resource)) {
      order.noteNew();
    }
    return requireNonNull(order.bindings.get(resource));
  }

  private void noteNew() {
    Map<Object, Object> resources = TransactionSynchronizationManager.getResourceMap();
    Object key = lastKey.get();
    if (key != null && resources.get(key) instanceof ResourceHolder first) {
      bindings.putIfAbsent(first, new Binding(++clock, lastCall));
    }
    Binding now = new Binding(++clock, currentCall());
    for (Object resource : resources.values()) {
      if (resource instanceof ResourceHolder) {
        bindings.putIfAbsent(resource, now);
      }
    }
  }

  private static WeakReference<@Nullable Object> currentCall() {
    AnnotatedCall call = AnnotatedCall.current();
    return new WeakReference<>(call == null ? null : call.status());
  }

  /**
   * @param time equal for two resources whose order is unknown
   * @param caller the status of the annotated method that was running already
   */
  record Binding(long time, WeakReference<@Nullable Object> caller) {
    @SuppressWarnings("ReferenceEquality") // Each call has a status of its own.
    boolean isBefore(AnnotatedCall call) {
      return caller.get() != call.status();
    }
  }
}
