package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Flood;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.bench.load.Tally;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** Takes rates and latencies of one process, once it is warm. */
final class Meter {
  private static final int LONGEST_WARM_UP_SECONDS = 240;
  private static final int LONGEST_SETTLING_SECONDS = 14;
  private static final int PROBE_SECONDS = 3;
  private static final double STEADY = 1.04;

  private final Rig rig;
  private final ProcessHandle process;
  private final ProcessHandle generator;
  private final boolean profiled;

  /** Something to do, and to profile if that is asked for. */
  interface Work {
    double run() throws InterruptedException;
  }

  /** Something to time. */
  interface Stretch {
    void run() throws InterruptedException;
  }

  Meter(Rig rig, long pid, boolean profiled) {
    this(rig, pid, ProcessHandle.current().pid(), profiled);
  }

  /** For a load that comes from another process than the benchmark's own. */
  Meter(Rig rig, long pid, long generatorPid, boolean profiled) {
    this.rig = rig;
    this.generator = ProcessHandle.of(generatorPid).orElseThrow();
    this.process = ProcessHandle.of(pid).orElseThrow();
    this.profiled = profiled;
  }

  /** Warms the process up under a flood, and enters it for the turns that give its rate. */
  void enter(Figure figure, Tally tally, Callable<Flood> opener) throws Exception {
    if (!rig.options.quick()) {
      Flood flood = opener.call();
      warmUp(tally::arrived);
      flood.finish();
    }
    rig.entries().add(figure, this, new FloodContender(rig, this, tally, opener));
  }

  void enter(Figure figure, Ledger ledger, Request request) throws Exception {
    enter(figure, ledger, () -> Publishers.flood(rig.wire, request, ledger));
  }

  /** Floods for a while, so that what follows finds the code compiled. */
  void warmUp(Request request, Ledger ledger) throws InterruptedException {
    Load load = Publishers.flood(rig.wire, request, ledger);
    warmUp(ledger::accepted);
    load.finish();
  }

  /** Records how fast a counter rises. */
  void count(Figure figure, LongSupplier counter, int seconds) throws InterruptedException {
    record(figure, List.of(time(counter, () -> watch(counter, seconds))));
  }

  Lap time(LongSupplier counter, Stretch stretch) throws InterruptedException {
    Duration subject = cpu();
    Duration load = cpu(generator);
    long before = counter.getAsLong();
    Instant start = Instant.now();
    long began = System.nanoTime();
    stretch.run();
    return new Lap(
        counter.getAsLong() - before,
        start,
        Duration.ofNanos(System.nanoTime() - began),
        cpu().minus(subject),
        cpu(generator).minus(load));
  }

  /** Records the rate over all laps, and says what it cost in processor time. */
  void record(Figure figure, List<Lap> laps) {
    rig.record(figure, Lap.rate(laps));
    rig.note(
        "  by turn: %s; a message took %.1f µs in the subject, %.1f µs in the load generator"
            .formatted(
                laps.stream()
                    .map(lap -> "%.0f".formatted(Lap.rate(List.of(lap))))
                    .collect(Collectors.joining(" ")),
                Lap.microsEach(laps, Lap::subject),
                Lap.microsEach(laps, Lap::generator)));
    showProfile(figure, time -> laps.stream().anyMatch(lap -> lap.includes(time)));
  }

  /** The times from due to arrived at a fixed rate, after time to settle. */
  Histogram latency(Request request, Ledger ledger, int perSecond, int seconds)
      throws InterruptedException {
    Load load = Publishers.paced(rig.wire, request, ledger, perSecond);
    awaitCompilers();
    ledger.arrivalTimes();
    Wait.sleep(rig.options.seconds(seconds));
    load.finish();
    return ledger.arrivalTimes();
  }

  void record(Figure figure, Work work) throws InterruptedException {
    Instant start = Instant.now();
    rig.record(figure, work.run());
    showProfile(figure, start::isBefore);
  }

  Duration cpu() {
    return cpu(process);
  }

  static double millis(Histogram micros, double percentile) {
    return micros.getValueAtPercentile(percentile) / 1000.0;
  }

  /** Waits until the compilers have gone quiet and the rate has stopped rising. */
  void warmUp(LongSupplier counter) throws InterruptedException {
    long before = counter.getAsLong();
    Wait.until(() -> counter.getAsLong() > before, () -> "the first message");
    if (rig.options.quick()) {
      return;
    }
    Compilers compilers = new Compilers(process.pid());
    Compilers ofTheLoad = new Compilers(generator.pid());
    List<String> rates = new ArrayList<>();
    double last = 0;
    boolean warm = false;
    while (!warm && rates.size() < LONGEST_WARM_UP_SECONDS / PROBE_SECONDS) {
      double rate = Lap.rate(List.of(time(counter, () -> watch(counter, PROBE_SECONDS))));
      rates.add("%.0f".formatted(rate));
      boolean loadIsWarm = ofTheLoad.wereQuiet();
      warm = compilers.wereQuiet() && loadIsWarm && rate <= last * STEADY;
      last = rate;
    }
    rig.note(
        "%s after %d s, with %d s of compiling; rates on the way: %s"
            .formatted(
                warm ? "warm" : "still not warm",
                rates.size() * PROBE_SECONDS,
                compilers.used().toSeconds(),
                String.join(" ", rates)));
  }

  /** A change of load makes the compilers start over on part of the code. */
  private void awaitCompilers() {
    Compilers compilers = new Compilers(process.pid());
    int seconds = 0;
    do {
      Wait.sleep(rig.options.seconds(2));
      seconds += 2;
    } while (!rig.options.quick() && !compilers.wereQuiet() && seconds < LONGEST_SETTLING_SECONDS);
  }

  private void showProfile(Figure figure, Predicate<Instant> measured) {
    if (profiled) {
      rig.say(Profile.sumUp(process.pid(), figure.name().toLowerCase(Locale.ROOT), measured));
    }
  }

  private void watch(LongSupplier counter, int seconds) {
    long before = counter.getAsLong();
    Wait.sleep(rig.options.seconds(seconds));
    Wait.until(() -> counter.getAsLong() > before, () -> "any progress");
  }

  static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
