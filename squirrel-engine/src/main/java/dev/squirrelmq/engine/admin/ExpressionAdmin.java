package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Expressions;
import dev.squirrelmq.Futures;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.expression.Verdict;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import java.util.List;

/** Tries an expression out, as a subscription of the caller would apply it. */
public record ExpressionAdmin(CallerScope scope, MessageAdmin messages) implements Expressions {
  @Override
  public Result evaluate(Trial trial) {
    Access access = scope.access();
    Pipeline own = Pipeline.ofCaller(access);
    Pipeline.Step step = new Pipeline.Step(trial.when(), trial.transform());
    Pipeline ofKey = trial.key() == null ? own : namedKey(access, trial.key());
    scope.evaluator().check(own.party(), "when", step);
    WholeMessage message =
        trial.message() != null
            ? sample(access, trial.message())
            : messages.untransformed(
                access, new MessageRef(requireNonNull(trial.messageId()), null));
    if (scope.evaluator().applyKey(ofKey, message) instanceof Verdict.Filtered) {
      return new Result(null, "the key's filter.when hides this message");
    }
    Verdict verdict =
        Futures.await(scope.evaluator().evaluate(ofKey.then(step), List.of(message))).get(0);
    if (verdict instanceof Verdict.Failed failed) {
      return new Result(null, failed.error());
    }
    if (verdict instanceof Verdict.Passed passed) {
      return new Result(trial.when() != null ? "true" : passed.message().body().asText(), null);
    }
    return new Result("false", null);
  }

  private static Pipeline namedKey(Access access, String name) {
    access.requireOwnerOrViewer("try an expression as another key");
    return Pipeline.ofKey(access.app(), NamedResources.find(access.app().keys(), "key", name).id());
  }

  /** The caller is its publisher, so a client cannot probe its key's expressions with samples. */
  private WholeMessage sample(Access access, Envelope envelope) {
    Caller caller = access.caller();
    long now = scope.store().now();
    StoredMessage head =
        new StoredMessage(
            0,
            access.app().id(),
            envelope.topic(),
            MessageState.ROUTED,
            StoredMessage.Origin.TEST,
            now,
            now,
            caller.keyId(),
            caller.name(),
            access.isClient(),
            envelope.body().contentType(),
            envelope.body().size(),
            envelope.tenant(),
            envelope.orderKey(),
            envelope.idempotencyKey(),
            null,
            envelope.headers(),
            envelope.traceparent(),
            0);
    return new WholeMessage(head, envelope.body(), null);
  }
}
