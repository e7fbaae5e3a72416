package dev.squirrelmq.acceptance;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs calls at the same time. */
final class Race {
  private Race() {}

  static <T> List<T> of(int runners, IntFunction<T> call) {
    ExecutorService threads = Executors.newFixedThreadPool(runners);
    try {
      var start = new CompletableFuture<Void>();
      List<CompletableFuture<T>> results =
          IntStream.range(0, runners)
              .mapToObj(n -> start.thenApplyAsync(unused -> call.apply(n), threads))
              .toList();
      start.complete(null);
      return results.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdown();
    }
  }
}
