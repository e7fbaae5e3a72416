package dev.squirrelmq.engine.expression;

import dev.squirrelmq.Body;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Message;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.expression.ExpressionException;
import dev.squirrelmq.engine.spi.expression.ExpressionLanguage;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Compiles and evaluates expressions, and gives each client key and each app a fair share. */
public final class Evaluator implements AutoCloseable {
  private final ExpressionLanguage language;
  private final ExpressionCache<Boolean> conditions;
  private final ExpressionCache<Body> transforms;
  private final ExpressionCache<String> texts;
  private final EvaluationPool pool;

  public Evaluator(ExpressionLanguage language) {
    this.language = language;
    this.conditions = new ExpressionCache<>(language::condition);
    this.transforms = new ExpressionCache<>(language::json);
    this.texts = new ExpressionCache<>(language::text);
    this.pool = new EvaluationPool(language::load);
  }

  /** Refuses a filter or a transform that does not compile. It blocks. */
  public void check(long party, String filterField, Pipeline.Step step) {
    if (step.when() != null) {
      check(party, filterField, conditions, step.when());
    }
    if (step.transform() != null) {
      check(party, "transform", transforms, step.transform());
    }
  }

  /** Refuses an expression for {@link #text} that does not compile. It blocks. */
  public void checkText(long party, String field, String source) {
    check(party, field, texts, source);
  }

  /** The string that an expression gives. The future fails with an {@link ExpressionException}. */
  public CompletableFuture<String> text(long party, String source, Message message) {
    return run(
        party,
        message.body().size(),
        () -> texts.get(source).evaluate(language.variables(message)));
  }

  /**
   * Runs pipelines of one party. If that takes long or gives large bodies, the answer has verdicts
   * for only the first inputs, but at least one.
   */
  public CompletableFuture<List<Verdict>> evaluate(long party, List<Input> inputs) {
    return pool.map(
        party,
        inputs,
        input -> input.message().body().size(),
        input -> apply(input.pipeline(), input.message()),
        verdict -> verdict instanceof Verdict.Passed passed ? passed.message().body().size() : 0);
  }

  /** As {@link #evaluate(long, List)}, with one pipeline for all messages. */
  public CompletableFuture<List<Verdict>> evaluate(Pipeline pipeline, List<WholeMessage> messages) {
    return evaluate(
        pipeline.party(), messages.stream().map(message -> new Input(pipeline, message)).toList());
  }

  /**
   * Runs only the key's expressions, on the caller's thread. A read of the store uses this, because
   * it must not hold its connection while it waits behind the key's subscriptions.
   */
  public Verdict applyKey(Pipeline pipeline, WholeMessage message) {
    return apply(pipeline.then(Pipeline.Step.NONE), message);
  }

  @Override
  public void close() {
    pool.close();
  }

  private void check(long party, String field, ExpressionCache<?> cache, String source) {
    Futures.await(
        run(
            party,
            0,
            () -> {
              try {
                return cache.get(source);
              } catch (ExpressionException e) {
                throw Rules.refused(field, null, "does not compile, at " + e.getMessage());
              }
            }));
  }

  private <T> CompletableFuture<T> run(long party, int bytes, Supplier<T> work) {
    return pool.map(party, List.of(work), only -> bytes, Supplier::get, result -> 0)
        .thenApply(results -> results.get(0));
  }

  private Verdict apply(Pipeline pipeline, WholeMessage stored) {
    Verdict verdict = new Verdict.Passed(stored);
    if (pipeline.keyAppliesTo(stored.head())) {
      verdict = apply(pipeline.ofKey(), stored, asOriginal(stored), true);
    }
    if (verdict instanceof Verdict.Passed passed && !pipeline.ofSubscription().isEmpty()) {
      WholeMessage message = passed.message();
      Message shown =
          message.withHeaders(Access.shownHeaders(message.head(), pipeline.forClient()));
      verdict = apply(pipeline.ofSubscription(stored.head()), message, shown, false);
    }
    return verdict;
  }

  private Verdict apply(Pipeline.Step step, WholeMessage message, Message input, boolean ofKey) {
    ExpressionLanguage.Variables variables = language.variables(input);
    try {
      if (step.when() != null && !conditions.get(step.when()).evaluate(variables)) {
        return new Verdict.Filtered();
      }
    } catch (ExpressionException e) {
      return new Verdict.Failed(error("filter.when", e, ofKey), ofKey);
    }
    try {
      return new Verdict.Passed(
          step.transform() == null
              ? message
              : message.transformed(transforms.get(step.transform()).evaluate(variables)));
    } catch (ExpressionException e) {
      return new Verdict.Failed(error("transform", e, ofKey), false);
    }
  }

  /** The key's holder reads the error too, and a detail could quote what the key hides. */
  private static String error(String field, ExpressionException failure, boolean ofKey) {
    return ofKey
        ? "the key's " + field + " failed: " + failure.summary()
        : field + " failed: " + failure.getMessage();
  }

  /**
   * A key's expressions get a dead-letter copy under its original's topic and id. Otherwise a
   * partner could get round them by choosing its dead-letter topic.
   */
  private static Message asOriginal(WholeMessage stored) {
    Message message = stored.withHeaders(Access.shownHeaders(stored.head(), true));
    if (stored.head().origin() != StoredMessage.Origin.DEAD_LETTER) {
      return message;
    }
    return new Message(
        message.headers().getOrDefault(StoredMessage.DEAD_ID, message.id()),
        message.headers().getOrDefault(StoredMessage.DEAD_TOPIC, message.topic()),
        message.body(),
        message.publishedAt(),
        message.publishedBy(),
        message.tenant(),
        message.orderKey(),
        message.headers(),
        message.traceparent());
  }

  /** A message and the pipeline that it is to go through. */
  public record Input(Pipeline pipeline, WholeMessage message) {}
}
