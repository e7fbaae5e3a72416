package dev.squirrelmq.chaos;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code bin/chaos}. */
@Command(
    name = "bin/chaos",
    description =
        "Drives real nodes through faults, and checks what was seen against the promises.",
    footer = "%nExits with 1 if a rule was broken.",
    sortOptions = false)
public final class Chaos implements Callable<Integer> {
  static final int MESSAGES_A_MINUTE = 10_000;

  @Option(
      names = "--store",
      description = "sqlite, cluster (PostgreSQL) or mysql (default: cluster).")
  Plan.Store store = Plan.Store.CLUSTER;

  @Option(names = "--seed", description = "Picks the faults and messages (default: random).")
  long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(names = "--minutes", description = "How long the traffic lasts (default: 1).")
  double minutes = 1;

  @Option(
      names = "--faults",
      description = "At least this many (default: each kind once a minute).")
  int faults;

  @Option(names = "--messages", description = "At least this many (default: 10,000 a minute).")
  int messages;

  @Option(
      names = "--round-trip",
      description = "Milliseconds to the database and back (default: 2).")
  int roundTrip = 2;

  @Option(names = "--brokers", description = "Nodes of RabbitMQ (default: 3).")
  int brokers = 3;

  @Option(names = "--no-kafka", description = "Leave Kafka out.")
  boolean noKafka;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    var command = new CommandLine(new Chaos()).setCaseInsensitiveEnumValuesAllowed(true);
    System.exit(command.execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (minutes < 0.1 || faults < 0 || messages < 0 || roundTrip < 0 || brokers < 1) {
      System.err.println(
          "--minutes must be 0.1 or more, --brokers 1 or more, and no count negative");
      return CommandLine.ExitCode.USAGE;
    }
    var time = Duration.ofSeconds(Math.round(minutes * 60));
    int count = messages > 0 ? messages : (int) (minutes * MESSAGES_A_MINUTE);
    System.out.println("Running on " + store + " with seed " + seed);
    Result result =
        Run.play(
            new Plan(
                store, seed, time, faults, count, Duration.ofMillis(roundTrip), brokers, !noKafka));
    System.out.println("\n" + result.report());
    return result.passed() ? 0 : 1;
  }
}
