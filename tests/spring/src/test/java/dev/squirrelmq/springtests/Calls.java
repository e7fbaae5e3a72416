package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Wait;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What the application's methods have seen, by a name that each chooses. */
public class Calls {
  private final Map<String, List<Object>> seen = new ConcurrentHashMap<>();
  private final Map<String, CountDownLatch> gates = new ConcurrentHashMap<>();

  /** Returns how many there are now. */
  public synchronized int add(String name, Object value) {
    of(name).add(value);
    return of(name).size();
  }

  public List<Object> of(String name) {
    return seen.computeIfAbsent(name, first -> new CopyOnWriteArrayList<>());
  }

  public List<Object> await(String name, int count) {
    return Wait.until(() -> List.copyOf(of(name)), values -> values.size() >= count);
  }

  public <T> T first(String name, Class<T> type) {
    return type.cast(await(name, 1).get(0));
  }

  /** Holds a method until the test opens the gate. */
  public void pass(String gate) throws InterruptedException {
    assertThat(latch(gate).await(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
  }

  public void open(String gate) {
    latch(gate).countDown();
  }

  private CountDownLatch latch(String gate) {
    return gates.computeIfAbsent(gate, first -> new CountDownLatch(1));
  }
}
