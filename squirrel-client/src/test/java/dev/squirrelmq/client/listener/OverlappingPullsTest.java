package dev.squirrelmq.client.listener;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Message;
import dev.squirrelmq.SquirrelException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The test answers each pull itself, since a node cannot be made to keep three of them open. */
class OverlappingPullsTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final BlockingQueue<CompletableFuture<List<Delivery>>> pulls =
      new LinkedBlockingQueue<>();
  private final InvocationHandler calls =
      (proxy, method, arguments) -> {
        CompletableFuture<List<Delivery>> reply = new CompletableFuture<>();
        if (method.getName().equals("pull")) {
          pulls.add(reply);
        }
        return reply;
      };
  private final Inlet inlet =
      (Inlet)
          Proxy.newProxyInstance(Inlet.class.getClassLoader(), new Class<?>[] {Inlet.class}, calls);
  private final ReceiptSender receipts = new ReceiptSender("work", inlet);

  @AfterEach
  void close() {
    receipts.close();
  }

  @Test
  void pullsOfLargeBodiesDoNotOverlap() throws InterruptedException {
    assertThat(overlaps(flooded(null, 1000))).isTrue();
    assertThat(overlaps(flooded(null, 8000))).isFalse();
  }

  @Test
  void pullsDoNotOverlapWithAFixedPrefetch() throws InterruptedException {
    assertThat(overlaps(flooded(Limits.CONCURRENCY, 1000))).isFalse();
  }

  @Test
  void pullsThatMissTheSubscriptionTogetherReportItOnce() throws InterruptedException {
    PrefetchWindow window = flooded(null, 1);
    AtomicInteger reports = new AtomicInteger();
    HandlerInvoker invoker = new HandlerInvoker("work", (delivery, ack) -> {}, false, List.of());
    HandlerPool noHandlers = new HandlerPool("work", 0, 0, window, invoker);
    Puller puller = new Puller("work", inlet, HOUR, reports::incrementAndGet, window, noHandlers);

    for (var pull : List.of(nextPull(), nextPull(), nextPull())) {
      pull.completeExceptionally(new SquirrelException.NotFound("not-found", "it is gone"));
    }
    var afterAllHaveFailed = nextPull();
    window.close();
    afterAllHaveFailed.complete(List.of());
    puller.awaitEnd();

    assertThat(reports).hasValue(1);
  }

  /** The window of a very fast handler, after a full pull. */
  private PrefetchWindow flooded(@Nullable Integer prefetch, int bodySize)
      throws InterruptedException {
    Body body = Body.text("x".repeat(bodySize));
    Message message = new Message("1", "job", body, Instant.EPOCH, "a", null, null, Map.of(), null);
    PrefetchWindow window = new PrefetchWindow(1, prefetch, HOUR, receipts);
    window.add(0, Collections.nCopies(Limits.BATCH, new Delivery("receipt", 1, message)));
    window.end(requireNonNull(window.begin(HOUR)), 1);
    return window;
  }

  private static boolean overlaps(PrefetchWindow window) throws InterruptedException {
    assertThat(window.awaitRoom()).isEqualTo(Limits.BATCH);
    return window.hasRoom();
  }

  private CompletableFuture<List<Delivery>> nextPull() throws InterruptedException {
    return requireNonNull(pulls.poll(1, TimeUnit.MINUTES));
  }
}
