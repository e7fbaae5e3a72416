package dev.squirrelmq.chaos.system;

import dev.squirrelmq.chaos.history.History.Disturbance;
import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Deals faults from shuffled decks, so that every kind comes once before any comes twice. */
public final class Nemesis {
  private final Deployment deployment;
  private final Recorder recorder;
  private final Map<String, Integer> struck = new TreeMap<>();

  public Nemesis(Deployment deployment, Recorder recorder) {
    this.deployment = deployment;
    this.recorder = recorder;
  }

  /** Holds a round of faults back until the traffic has caught up. */
  public interface Traffic {
    /** Waits for this share of all messages; false if they stopped coming. */
    boolean reaches(double share) throws InterruptedException;
  }

  /**
   * Spreads at least this many faults over the given time and over the traffic, in rounds that each
   * hold every kind. With no count, there is about one round a minute. Where they do not fit, it
   * takes longer. Everything is up again when it returns.
   */
  public void strike(long seed, int leastFaults, Duration time, Traffic traffic)
      throws InterruptedException {
    List<List<Fault>> lanes = Faults.lanes(deployment);
    int kinds = lanes.stream().mapToInt(List::size).sum();
    int rounds = leastFaults > 0 ? (leastFaults + kinds - 1) / kinds : (int) time.toMinutes() + 1;
    long end = System.currentTimeMillis() + time.toMillis();
    var seeds = new Random(seed);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (int round = 0; round < rounds && traffic.reaches((double) round / rounds); round++) {
        long millis = Math.max(0, end - System.currentTimeMillis()) / (rounds - round);
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (List<Fault> lane : lanes) {
          var random = new Random(seeds.nextLong());
          running.add(CompletableFuture.runAsync(() -> deal(lane, millis, random), threads));
        }
        running.forEach(CompletableFuture::join);
      }
    } finally {
      threads.shutdownNow();
    }
    requireNodesAlive();
  }

  public void requireNodesAlive() {
    deployment.members().forEach(Member::requireAlive);
  }

  /** How often each kind has struck. */
  public synchronized Map<String, Integer> struck() {
    return new TreeMap<>(struck);
  }

  private void deal(List<Fault> lane, long millis, Random random) {
    long start = System.currentTimeMillis();
    long slot = millis / lane.size();
    var deck = new ArrayList<>(lane);
    Collections.shuffle(deck, random);
    for (int turn = 0; turn < deck.size(); turn++) {
      long due = start + turn * slot + (long) (random.nextDouble() * slot / 2);
      Wait.sleep(Duration.ofMillis(due - System.currentTimeMillis()));
      apply(deck.get(turn), random);
    }
  }

  private void apply(Fault fault, Random random) {
    long from = System.currentTimeMillis();
    try {
      fault.action().strike(random);
    } catch (Exception | AssertionError e) {
      recorder.surprise("'" + fault.name() + "' did not end as planned: " + e);
    }
    recorder.add(
        new Disturbance(fault.name(), from, System.currentTimeMillis(), fault.clockStep()));
    synchronized (this) {
      struck.merge(fault.name(), 1, Integer::sum);
    }
  }
}
