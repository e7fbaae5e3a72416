package dev.squirrelmq.push;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Looks up one owner's host names with the JVM's resolver, which blocks and has its own cache.
 * Vert.x's resolver does not tell its caller all addresses of a name.
 */
final class HostResolver {
  /** Finds the addresses of a name in both families. */
  interface Lookup {
    InetAddress[] addressesOf(String host) throws UnknownHostException;
  }

  private static final int THREADS = 16;

  /** A little longer than the JVM remembers a failed lookup. */
  private static final long FAILURE_CACHE_NANOS = TimeUnit.SECONDS.toNanos(11);

  private final Lookup lookup;
  private final Map<String, CompletableFuture<List<InetAddress>>> running =
      new ConcurrentHashMap<>();
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          THREADS, THREADS, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), HostResolver::thread);
  private volatile long shortageUntil = System.nanoTime();

  HostResolver(Lookup lookup) {
    this.lookup = lookup;
    threads.allowCoreThreadTimeOut(true);
  }

  /** Callers share a lookup that is running, so a slow name takes only one thread. */
  CompletableFuture<List<InetAddress>> resolve(String host) {
    var addresses = new CompletableFuture<List<InetAddress>>();
    var earlier = running.putIfAbsent(host, addresses);
    if (earlier != null) {
      return earlier;
    }
    threads.execute(
        () -> {
          try {
            addresses.complete(List.of(lookup.addressesOf(host)));
          } catch (UnknownHostException | RuntimeException e) {
            addresses.completeExceptionally(explainFailure(host));
          } finally {
            running.remove(host);
          }
        });
    return addresses;
  }

  /** A lookup needs a file descriptor too, and without one reports that the name is unknown. */
  private NoReply explainFailure(String host) {
    try {
      SocketChannel.open().close();
    } catch (IOException e) {
      shortageUntil = System.nanoTime() + FAILURE_CACHE_NANOS;
    }
    return System.nanoTime() - shortageUntil < 0
        ? NoReply.noFileDescriptor()
        : NoReply.down("unknown host " + host);
  }

  private static Thread thread(Runnable task) {
    Thread thread = new Thread(task, "squirrel-push-lookup");
    thread.setDaemon(true);
    return thread;
  }
}
