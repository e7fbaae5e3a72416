package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.HdrHistogram.Histogram;

/** Takes rates and latencies of one process, once it is warm. */
final class Meter {
  private static final int LONGEST_WARM_UP_SECONDS = 240;
  private static final int LONGEST_SETTLING_SECONDS = 14;
  private static final int PROBE_SECONDS = 3;
  private static final double STEADY = 1.04;

  private final Rig rig;
  private final ProcessHandle process;
  private final boolean profiled;

  /** Something to do, and to profile if that is asked for. */
  interface Work {
    double run() throws InterruptedException;
  }

  Meter(Rig rig, long pid, boolean profiled) {
    this.rig = rig;
    this.process = ProcessHandle.of(pid).orElseThrow();
    this.profiled = profiled;
  }

  /** Records the rate of arrivals under a flood, and finishes the load. */
  double rate(Figure figure, Load load, Ledger ledger) throws InterruptedException {
    warmUp(ledger::arrived);
    double rate = count(figure, ledger::arrived, 8);
    load.finish();
    if (ledger.refused() > 0) {
      rig.note(ledger.refused() + " requests were refused and sent again");
    }
    return rate;
  }

  /** Floods for a while, so that what follows finds the code compiled. */
  void warmUp(Request request, Ledger ledger) throws InterruptedException {
    Load load = Publishers.flood(rig.wire, request, ledger);
    warmUp(ledger::accepted);
    load.finish();
  }

  /** Records how fast a counter rises, and says what that costs in processor time. */
  double count(Figure figure, LongSupplier counter, int seconds) throws InterruptedException {
    return record(
        figure,
        () -> {
          Duration subject = cpu();
          Duration generator = cpu(ProcessHandle.current());
          double rate = perSecond(counter, seconds);
          double messages = rate * seconds;
          rig.note(
              "processor time a message: %.1f µs in the subject, %.1f µs in the load generator"
                  .formatted(
                      cpu().minus(subject).toNanos() / 1e3 / messages,
                      cpu(ProcessHandle.current()).minus(generator).toNanos() / 1e3 / messages));
          return rate;
        });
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

  double record(Figure figure, Work work) throws InterruptedException {
    if (!profiled) {
      return rig.record(figure, work.run());
    }
    Profile profile = Profile.begin(process.pid(), figure.name().toLowerCase(Locale.ROOT));
    double value = rig.record(figure, work.run());
    rig.say(profile.finish());
    return value;
  }

  Duration cpu() {
    return cpu(process);
  }

  static double millis(Histogram micros, double percentile) {
    return micros.getValueAtPercentile(percentile) / 1000.0;
  }

  /** Waits until the compilers have gone quiet and the rate has stopped rising. */
  void warmUp(LongSupplier counter) {
    long before = counter.getAsLong();
    Wait.until(() -> counter.getAsLong() > before, () -> "the first message");
    if (rig.options.quick()) {
      return;
    }
    Compilers compilers = new Compilers(process.pid());
    List<String> rates = new ArrayList<>();
    double last = 0;
    boolean warm = false;
    while (!warm && rates.size() < LONGEST_WARM_UP_SECONDS / PROBE_SECONDS) {
      double rate = perSecond(counter, PROBE_SECONDS);
      rates.add("%.0f".formatted(rate));
      warm = compilers.wereQuiet() && rate <= last * STEADY;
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

  private double perSecond(LongSupplier counter, int seconds) {
    long start = System.nanoTime();
    long before = counter.getAsLong();
    Wait.sleep(rig.options.seconds(seconds));
    Wait.until(() -> counter.getAsLong() > before, () -> "any progress");
    return (counter.getAsLong() - before) * 1e9 / (System.nanoTime() - start);
  }

  private static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
