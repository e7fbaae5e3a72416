package dev.squirrelmq.cli;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.SquirrelClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Publishes a file of any length in batches, after checking every line. */
final class JsonLines {
  /** Leaves room for what JSON adds, within the node's limit on a request. */
  private static final int BATCH_BYTES = Limits.BATCH_BYTES / 4;

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
  private static final Pattern INDEX = Pattern.compile("messages\\[(\\d+)]: (.*)", Pattern.DOTALL);

  /** Makes a line's message, or throws a refusal. */
  interface Parser {
    Envelope parse(String line, long number);
  }

  record Totals(long messages, long routed, long scheduled, long unrouted, long duplicates) {}

  private record Line(long number, Envelope envelope) {}

  private final String name;
  private final Path file;
  private final Parser parser;
  private final Map<MessageState, Long> states = new HashMap<>();
  private long total;
  private long published;
  private long duplicates;

  JsonLines(String name, Path file, Parser parser) {
    this.name = name;
    this.file = file;
    this.parser = parser;
  }

  Totals publish(Squirrel squirrel, Terminal terminal) {
    inBatches(batch -> total += batch.size());
    try (Progress progress = new Progress(terminal, "messages")) {
      inBatches(
          batch -> {
            send(squirrel, batch);
            progress.update(published, total);
          });
    }
    return new Totals(
        published,
        states.getOrDefault(MessageState.ROUTED, 0L),
        states.getOrDefault(MessageState.SCHEDULED, 0L),
        states.getOrDefault(MessageState.UNROUTED, 0L),
        duplicates);
  }

  private void inBatches(Consumer<List<Line>> action) {
    List<Line> batch = new ArrayList<>();
    long bytes = 0;
    long number = 0;
    try (BufferedReader lines = TextFiles.reader(Files.newInputStream(file))) {
      for (String text = lines.readLine(); text != null; text = lines.readLine()) {
        number++;
        if (text.isBlank()) {
          continue;
        }
        Line line = parse(text.strip(), number);
        int size = weight(line.envelope());
        if (batch.size() == Limits.BATCH || (!batch.isEmpty() && bytes + size > BATCH_BYTES)) {
          action.accept(batch);
          batch.clear();
          bytes = 0;
        }
        batch.add(line);
        bytes += size;
      }
    } catch (IOException e) {
      throw CommandFailure.file(name, e);
    }
    if (!batch.isEmpty()) {
      action.accept(batch);
    }
  }

  private static int weight(Envelope envelope) {
    return envelope.body().size()
        + envelope.headers().entrySet().stream()
            .mapToInt(header -> header.getKey().length() + header.getValue().length())
            .sum();
  }

  private Line parse(String text, long number) {
    try {
      return new Line(number, parser.parse(text, number));
    } catch (SquirrelException e) {
      String problem =
          text.equals("[")
              ? "JSON Lines has a message on each line, and no array around them"
              : e.detail().replace("(line 1, column", "(column");
      throw CommandFailure.badInput(
          name + ":" + number + ": " + problem + "; nothing was published");
    }
  }

  /** A file is usually larger than a rate limit's allowance, so a 429 only means to wait. */
  private static List<Published> withinRate(Squirrel squirrel, List<Envelope> envelopes) {
    Duration waited = Duration.ZERO;
    while (true) {
      try {
        return squirrel.publishAll(envelopes);
      } catch (SquirrelException.Throttled e) {
        Duration wait = e.retryAfter().plusMillis(100);
        waited = waited.plus(wait);
        if (waited.compareTo(LONGEST_WAIT) > 0 || mustSplit(e, envelopes.size())) {
          throw e;
        }
        LockSupport.parkNanos(wait.toNanos());
      }
    }
  }

  private static boolean mustSplit(SquirrelException refusal, int messages) {
    return messages > 1 && refusal.code().equals(SquirrelClient.TOO_MANY_PENDING);
  }

  private void send(Squirrel squirrel, List<Line> batch) {
    try {
      for (Published reply : withinRate(squirrel, batch.stream().map(Line::envelope).toList())) {
        if (reply.duplicate()) {
          duplicates++;
        } else {
          states.merge(reply.state(), 1L, Long::sum);
        }
      }
      published += batch.size();
    } catch (SquirrelException e) {
      if (mustSplit(e, batch.size())) {
        send(squirrel, batch.subList(0, batch.size() / 2));
        send(squirrel, batch.subList(batch.size() / 2, batch.size()));
        return;
      }
      Matcher index = INDEX.matcher(e.detail());
      boolean located = index.matches();
      throw new CommandFailure(
          ExitCode.of(e),
          "%s:%d: %s; %s"
              .formatted(
                  name,
                  batch.get(located ? Integer.parseInt(index.group(1)) : 0).number(),
                  located ? index.group(2) : e.detail(),
                  published == 0
                      ? "no line is known to be published"
                      : "the lines before line " + batch.get(0).number() + " were published"));
    }
  }
}
