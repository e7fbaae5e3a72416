package dev.squirrelmq.engine.concurrent;

import dev.squirrelmq.Futures;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.store.StoreException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a chain of futures, so that no failure goes unseen. */
public final class Async {
  private static final Logger LOG = LoggerFactory.getLogger(Async.class);

  private Async() {}

  public static <T> void handle(
      CompletionStage<T> stage, Consumer<T> onResult, Consumer<Throwable> onFailure) {
    CompletionStage<?> unused =
        stage.whenComplete(
            (result, failure) -> {
              try {
                if (failure == null) {
                  onResult.accept(result);
                } else {
                  onFailure.accept(Futures.cause(failure));
                }
              } catch (RuntimeException | Error e) {
                LOG.error("A result could not be acted on", e);
              }
            });
  }

  /** Ends a chain whose work is not repeated if it fails. */
  public static void letGo(CompletionStage<?> stage) {
    handle(stage, result -> {}, failure -> LOG.debug("Given up: {}", failure.toString()));
  }

  /** Whether the same work may succeed later. */
  public static boolean isTransient(Throwable failure) {
    return failure instanceof SquirrelException refusal
        ? refusal.retryAfter() != null
        : failure instanceof StoreException e && e.outage();
  }
}
