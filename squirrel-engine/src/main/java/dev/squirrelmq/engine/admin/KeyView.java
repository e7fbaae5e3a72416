package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Body;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.expression.Evaluator;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.expression.Verdict;
import dev.squirrelmq.engine.spi.store.MessageText;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stored messages as the present filter and transform of the caller's key leave them, in one read.
 */
final class KeyView {
  private static final long PAGE_NANOS = Duration.ofMillis(500).toNanos();

  private final Tables tables;
  private final Evaluator evaluator;
  private final Pipeline pipeline;
  private long spentNanos;

  KeyView(Tables tables, Access access, Evaluator evaluator) {
    this.tables = tables;
    this.evaluator = evaluator;
    this.pipeline = Pipeline.ofCaller(access);
  }

  /** With the size and the type of the transformed body, or null if the key hides the message. */
  @Nullable StoredMessage head(StoredMessage message) {
    if (!pipeline.keyAppliesTo(message)) {
      return message;
    }
    if (message.erased()) {
      // The filter has nothing left to judge by, and might have hidden the message.
      return pipeline.ofKey().when() == null ? message : null;
    }
    long began = System.nanoTime();
    WholeMessage stored =
        requireNonNull(tables.messages().load(List.of(message.id())).get(message.id()));
    Verdict verdict = evaluator.applyKey(pipeline, stored);
    spentNanos += System.nanoTime() - began;
    if (verdict instanceof Verdict.Passed passed) {
      return passed.message().head();
    }
    return verdict.hides() ? null : message.withBody(Body.JSON, 0);
  }

  /** What the caller can read of a message, or null if the key hides it. */
  @Nullable MessageText text(WholeMessage stored) {
    StoredMessage head = stored.head();
    Body body = stored.body();
    if (pipeline.keyAppliesTo(head) && !head.erased()) {
      Verdict verdict = evaluator.applyKey(pipeline, stored);
      if (verdict.hides()) {
        return null;
      }
      body = verdict instanceof Verdict.Passed passed ? passed.message().body() : Body.json("");
      if (pipeline.ofKey().transform() != null) {
        head = head.withBody(body.contentType(), body.size());
      }
    }
    return new MessageText(
        body,
        Access.shownHeaders(head, pipeline.forClient()),
        head.tenant(),
        head.orderKey(),
        head.idempotencyKey());
  }

  boolean shows(StoredMessage message) {
    return pipeline.ofKey().when() == null || head(message) != null;
  }

  /** Whether a page has spent enough time on expressions, and should end with a cursor. */
  boolean isPageFull() {
    return spentNanos > PAGE_NANOS;
  }
}
