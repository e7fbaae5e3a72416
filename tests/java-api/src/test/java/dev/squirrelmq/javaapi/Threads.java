package dev.squirrelmq.javaapi;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Calls that run side by side, each on a thread of its own. */
final class Threads {
  private Threads() {}

  static <T> Future<T> start(Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    new Thread(task).start();
    return task;
  }

  static <T> List<T> race(int count, Callable<T> call) throws Exception {
    List<T> results = new ArrayList<>();
    for (Future<T> task : Stream.generate(() -> start(call)).limit(count).toList()) {
      results.add(task.get());
    }
    return results;
  }
}
