package dev.squirrelmq.client.listener;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Limits;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Describes and classifies the exceptions that handlers throw. */
public final class Failures {
  private static final int LONGEST_CAUSE_CHAIN = 16;

  private Failures() {}

  /** A failure as the trace shows it: the exception, its causes, and where the last was thrown. */
  public static String describe(Throwable failure) {
    List<Throwable> chain = chain(failure);
    StringJoiner text = new StringJoiner("; caused by ");
    int share = Limits.ERROR_LENGTH / (Math.min(chain.size(), 3) + 1);
    chain.forEach(link -> text.add(shorten(link.toString(), share)));
    StackTraceElement[] frames = chain.get(chain.size() - 1).getStackTrace();
    return shorten(text + (frames.length == 0 ? "" : " at " + frames[0]), Limits.ERROR_LENGTH);
  }

  /** Whether the failure, or one of its causes, is of one of these types. */
  public static boolean involves(Throwable failure, List<Class<? extends Throwable>> types) {
    return chain(failure).stream()
        .anyMatch(link -> types.stream().anyMatch(type -> type.isInstance(link)));
  }

  /** Cuts text short, and replaces what a database cannot store: NUL, and half a surrogate pair. */
  static String shorten(String text, int length) {
    String start = text.substring(0, Math.min(text.length(), length));
    return new String(start.getBytes(UTF_8), UTF_8).replace('\0', '?');
  }

  private static List<Throwable> chain(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(LONGEST_CAUSE_CHAIN)
        .toList();
  }
}
