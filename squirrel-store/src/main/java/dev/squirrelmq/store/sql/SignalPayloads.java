package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.Signal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Turns one node's signals into text, and other nodes' text into signals. A payload has the sender
 * on its first line, and then one line for each signal.
 */
public record SignalPayloads(String sender) {
  private static final EnumColumn<Signal.Kind> KINDS = new EnumColumn<>(Signal.Kind.class);

  /** Keeps a payload under PostgreSQL's 8000 bytes. */
  private static final int PER_PAYLOAD = 150;

  public List<String> write(Collection<Signal> signals) {
    List<String> lines =
        signals.stream()
            .map(signal -> KINDS.write(signal.kind()) + " " + signal.id() + " " + signal.time())
            .toList();
    List<String> payloads = new ArrayList<>();
    for (int start = 0; start < lines.size(); start += PER_PAYLOAD) {
      List<String> part = lines.subList(start, Math.min(lines.size(), start + PER_PAYLOAD));
      payloads.add(sender + "\n" + String.join("\n", part));
    }
    return payloads;
  }

  /** A node does not hear its own signals. */
  public List<Signal> read(String payload) {
    return payload.startsWith(sender)
        ? List.of()
        : payload.lines().skip(1).map(SignalPayloads::parse).toList();
  }

  private static Signal parse(String line) {
    String[] fields = line.split(" ", -1);
    return new Signal(KINDS.read(fields[0]), Long.parseLong(fields[1]), Long.parseLong(fields[2]));
  }
}
