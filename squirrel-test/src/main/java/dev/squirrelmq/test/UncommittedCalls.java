package dev.squirrelmq.test;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.ForwardingSquirrel;
import dev.squirrelmq.spring.context.ContextPropagation;
import dev.squirrelmq.spring.setup.NodeConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The publishes, cancels and reschedules in a test's own transaction. That transaction never
 * commits, so the node would not hear of them.
 */
final class UncommittedCalls {
  private final BeanFactory beans;
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private volatile @Nullable Thread testThread;

  UncommittedCalls(BeanFactory beans) {
    this.beans = beans;
  }

  /** A call, with its envelope if it is a publish. */
  private record Call(
      TransactionWatch transaction, @Nullable Envelope envelope, Consumer<Squirrel> action) {}

  void beginTest() {
    testThread = Thread.currentThread();
    calls.clear();
  }

  /** The application's bean, with every call still passed on to it. */
  Squirrel watch(Squirrel application) {
    return new ForwardingSquirrel(application) {
      @Override
      public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
        CompletableFuture<List<Published>> answers = application.publishAllAsync(envelopes);
        if (isInTestTransaction() && answers.isDone() && !answers.isCompletedExceptionally()) {
          notePublishes(application, envelopes, answers.join());
        }
        return answers;
      }

      @Override
      public Messages messages() {
        MethodInterceptor changes = UncommittedCalls.this::noteChange;
        ProxyFactory proxy = new ProxyFactory(Messages.class, changes);
        proxy.setTarget(application.messages());
        return (Messages) proxy.getProxy();
      }
    };
  }

  List<Envelope> envelopes() {
    List<Envelope> envelopes = new ArrayList<>();
    for (Call call : calls) {
      if (call.envelope() != null && call.transaction().mayCommit()) {
        envelopes.add(call.envelope());
      }
    }
    return envelopes;
  }

  /** Makes the calls on the node. Their idempotency keys spare a repeat if the test does commit. */
  void send() {
    while (!calls.isEmpty()) {
      Call call = calls.remove(0);
      try {
        if (call.transaction().mayCommit()) {
          call.action().accept(beans.getBean(NodeConnection.class).squirrel());
        }
      } catch (SquirrelException.Conflict conflict) {
        // The outbox, too, drops a cancel or reschedule that comes too late.
        if (!List.of("already-routed", "not-scheduled").contains(conflict.code())) {
          throw conflict;
        }
      }
    }
  }

  /** Threads that a test starts inherit its TestTransaction, but not the transaction itself. */
  private boolean isInTestTransaction() {
    return Thread.currentThread().equals(testThread)
        && TestTransaction.isActive()
        && TransactionSynchronizationManager.isSynchronizationActive();
  }

  private void notePublishes(Squirrel application, List<Envelope> given, List<Published> answers) {
    Squirrel noting =
        new ForwardingSquirrel(application) {
          @Override
          public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> inContext) {
            for (int i = 0; i < inContext.size(); i++) {
              notePublish(inContext.get(i), answers.get(i));
            }
            return CompletableFuture.completedFuture(answers);
          }
        };
    // The bean adds the tenant and the MDC after this point, so the recorded copy needs them too.
    beans.getBean(ContextPropagation.class).around(noting).publishAll(given);
  }

  private void notePublish(Envelope given, Published answer) {
    if (answer.id().startsWith(MessageRef.KEY_PREFIX)) {
      Envelope envelope =
          given.toBuilder()
              .idempotencyKey(answer.id().substring(MessageRef.KEY_PREFIX.length()))
              .delay(null)
              .deliverAt(answer.state() == MessageState.SCHEDULED ? answer.deliverAt() : null)
              .build();
      calls.add(
          new Call(
              TransactionWatch.ofCurrentTransaction(), envelope, node -> node.publish(envelope)));
    }
  }

  private @Nullable Object noteChange(MethodInvocation call) throws Throwable {
    Object result = call.proceed();
    String name = call.getMethod().getName();
    if (isInTestTransaction() && (name.equals("cancel") || name.equals("reschedule"))) {
      Object first = requireNonNull(call.getArguments()[0]);
      MessageRef message = first instanceof MessageRef ref ? ref : MessageRef.of((String) first);
      Messages.Due due = new Messages.Due(null, ((Trace) requireNonNull(result)).deliverAt());
      Consumer<Squirrel> change =
          name.equals("cancel")
              ? node -> node.messages().cancel(message)
              : node -> node.messages().reschedule(message, due);
      calls.add(new Call(TransactionWatch.ofCurrentTransaction(), null, change));
    }
    return result;
  }
}
