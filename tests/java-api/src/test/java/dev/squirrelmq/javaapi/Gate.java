package dev.squirrelmq.javaapi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds threads back until the test opens it. */
final class Gate {
  private final CountDownLatch open = new CountDownLatch(1);
  private final AtomicInteger arrivals = new AtomicInteger();

  void pass() throws InterruptedException {
    arrivals.incrementAndGet();
    assertThat(open.await(Fixture.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
  }

  void awaitArrivals(int count) {
    Fixture.eventually().until(() -> arrivals.get() >= count);
  }

  int arrivals() {
    return arrivals.get();
  }

  void open() {
    open.countDown();
  }
}
