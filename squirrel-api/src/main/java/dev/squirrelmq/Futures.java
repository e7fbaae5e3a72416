package dev.squirrelmq;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** Bridges between blocking calls and futures that keep a refusal's own type. */
public final class Futures {
  private Futures() {}

  /** Waits for a result, and throws the failure itself rather than a wrapper. */
  public static <T> T await(CompletableFuture<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      future.cancel(false);
      Thread.currentThread().interrupt();
      throw new SquirrelException.Unavailable("interrupted", "the wait was interrupted", e);
    } catch (ExecutionException e) {
      Throwable cause = cause(e);
      throw cause instanceof RuntimeException failure ? failure : new CompletionException(cause);
    }
  }

  /** Starts a call, and reports what it throws through the future. */
  public static <T> CompletableFuture<T> of(Supplier<CompletableFuture<T>> call) {
    try {
      return call.get();
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** The failure inside the wrappers that futures add. */
  public static Throwable cause(Throwable failure) {
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    Throwable inner = failure.getCause();
    return wrapper && inner != null ? cause(inner) : failure;
  }
}
