package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.json.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UnsupportedEncodingException;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The log: standard error, one line per event, as text or JSON. */
final class Logs {
  // The JDK forgets the level of a logger that nobody holds.
  private static final Logger ROOT = Logger.getLogger("");
  private static final Logger SQUIRREL = Logger.getLogger("dev.squirrelmq");
  private static final Logger POSTGRES = Logger.getLogger("org.postgresql");
  private static final Logger MARIADB = Logger.getLogger("org.mariadb");
  private static final Logger FLYWAY = Logger.getLogger("org.flywaydb");
  private static final Logger KAFKA = Logger.getLogger("org.apache.kafka");

  private Logs() {}

  /** Libraries log warnings at most, whatever the level: their details may hold secrets. */
  static void start(boolean json, String level) {
    LogManager.getLogManager().reset();
    ConsoleHandler handler = new ConsoleHandler();
    try {
      handler.setEncoding(UTF_8.name());
    } catch (UnsupportedEncodingException e) {
      throw new AssertionError(e);
    }
    handler.setLevel(Level.ALL);
    handler.setFormatter(new Lines(json));
    ROOT.addHandler(handler);
    ROOT.setLevel(level.equals("error") ? Level.SEVERE : Level.WARNING);
    // The driver's warning of a malformed URL holds the URL, password and all.
    POSTGRES.setLevel(Level.OFF);
    // This driver logs every error of the server, which the node reports or retries itself.
    MARIADB.setLevel(Level.OFF);
    // The node reports a failed migration in one line, which Flyway's stack traces would bury.
    FLYWAY.setLevel(Level.OFF);
    // Kafka's client logs every try to connect. The node reports an outage once.
    KAFKA.setLevel(Level.OFF);
    SQUIRREL.setLevel(
        switch (level) {
          case "debug" -> Level.FINE;
          case "info" -> Level.INFO;
          default -> ROOT.getLevel();
        });
  }

  /** Formats events so that text inside an event cannot forge another event. */
  static final class Lines extends Formatter {
    private final boolean json;

    Lines(boolean json) {
      this.json = json;
    }

    @Override
    public String format(LogRecord event) {
      Map<String, String> fields = new LinkedHashMap<>();
      fields.put("time", event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString());
      fields.put("level", level(event.getLevel().intValue()));
      fields.put("logger", event.getLoggerName());
      fields.put("message", formatMessage(event));
      StringWriter trace = new StringWriter();
      if (event.getThrown() != null) {
        event.getThrown().printStackTrace(new PrintWriter(trace));
      }
      if (json) {
        if (event.getThrown() != null) {
          fields.put("exception", trace.toString());
        }
        return Terminal.safe(new String(Json.write(fields), UTF_8)) + "\n";
      }
      return Stream.concat(
              Stream.of(String.join(" ", fields.values())),
              trace.toString().lines().map(line -> "    " + line.strip()))
          .map(Terminal::safe)
          .collect(Collectors.joining("\n", "", "\n"));
    }

    private static String level(int value) {
      if (value >= Level.SEVERE.intValue()) {
        return "ERROR";
      }
      if (value >= Level.WARNING.intValue()) {
        return "WARN";
      }
      return value >= Level.INFO.intValue() ? "INFO" : "DEBUG";
    }
  }
}
