package dev.squirrelmq.engine.spi.store;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that stands still until a test moves it. */
public final class MovableClock implements InstantSource {
  static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

  private final AtomicLong millis = new AtomicLong(START.toEpochMilli());

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis.get());
  }

  public void move(Duration by) {
    millis.addAndGet(by.toMillis());
  }
}
