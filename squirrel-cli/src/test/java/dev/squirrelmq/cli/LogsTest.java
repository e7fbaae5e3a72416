package dev.squirrelmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.json.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class LogsTest {
  private static LogRecord forgery() {
    LogRecord event = new LogRecord(Level.WARNING, "it's {0}\n2030 INFO forged \u001b[2J");
    event.setLoggerName("dev.squirrelmq.test");
    event.setInstant(Instant.EPOCH);
    event.setThrown(new IllegalStateException("cause\n2030 INFO forged"));
    return event;
  }

  @Test
  void textInAnEventCannotPassForAnother() {
    assertThat(
            new Logs.Lines(false).format(forgery()).lines().filter(line -> !line.startsWith(" ")))
        .containsExactly(
            "1970-01-01T00:00:00Z WARN dev.squirrelmq.test it's {0}\\n2030 INFO forged \\u001b[2J");
  }

  @Test
  void anEventIsOneLineOfJson() throws IOException {
    String line = new Logs.Lines(true).format(forgery());

    JsonNode event = Json.mapper().readTree(line);
    assertThat(line).hasLineCount(1);
    assertThat(event.get("message").asText()).isEqualTo(forgery().getMessage());
    assertThat(event.get("exception").asText())
        .contains("IllegalStateException", "LogsTest.forgery");
  }
}
