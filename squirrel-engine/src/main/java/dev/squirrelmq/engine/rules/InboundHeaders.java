package dev.squirrelmq.engine.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Limits;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Bounds the text of the headers that came from a broker or a webhook. Its sender cannot be told to
 * send less, so too much text is shortened and is no reason to refuse the message. A broker's
 * message keeps its headers whole in its wire form.
 */
public final class InboundHeaders {
  private static final int MOST_HEADERS = 128;
  private static final int MOST_BYTES = 32 * 1024;

  private InboundHeaders() {}

  public static Map<String, String> fit(Map<String, String> given) {
    Map<String, String> kept = new LinkedHashMap<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    int nameBytes = 0;
    for (Map.Entry<String, String> header : given.entrySet()) {
      int bytes = size(header.getKey());
      if (bytes > 0
          && bytes <= Limits.HEADER_NAME_BYTES
          && kept.size() < MOST_HEADERS
          && nameBytes + bytes <= MOST_BYTES / 2
          && seen.add(header.getKey())) {
        kept.put(header.getKey(), header.getValue());
        nameBytes += bytes;
      }
    }
    int[] sizes = kept.values().stream().mapToInt(InboundHeaders::size).sorted().toArray();
    int longest = fairShare(sizes, MOST_BYTES - nameBytes);
    kept.replaceAll((name, value) -> size(value) <= longest ? value : shorten(value, longest));
    return Collections.unmodifiableMap(kept);
  }

  /** The size to which the longest values must be cut, so that all of them fit into the room. */
  private static int fairShare(int[] ascendingSizes, int room) {
    int left = room;
    for (int i = 0; i < ascendingSizes.length; i++) {
      int share = left / (ascendingSizes.length - i);
      if (ascendingSizes[i] > share) {
        return share;
      }
      left -= ascendingSizes[i];
    }
    return room;
  }

  private static String shorten(String value, int bytes) {
    byte[] utf8 = value.getBytes(UTF_8);
    int end = bytes - size("…");
    // A byte of the form 10xxxxxx is the middle of a character.
    while ((utf8[end] & 0xc0) == 0x80) {
      end--;
    }
    return new String(utf8, 0, end, UTF_8) + "…";
  }

  private static int size(String text) {
    return text.getBytes(UTF_8).length;
  }
}
