package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * All that a command sees of the process around it. Whatever is printed here is UTF-8, and cannot
 * move the cursor, change colours or reorder text.
 */
final class Terminal {
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]");

  private final InputStream in;
  private final PrintWriter out;
  private final PrintWriter err;
  private final Map<String, String> environment;
  private final boolean interactive;
  private final Consumer<Runnable> onStop;

  Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      boolean interactive,
      Consumer<Runnable> onStop) {
    this.in = in;
    this.out = new PrintWriter(out, true, UTF_8);
    this.err = new PrintWriter(err, true, UTF_8);
    this.environment = environment;
    this.interactive = interactive;
    this.onStop = onStop;
  }

  /** Text on one line, with control characters as escapes that JSON reads back. */
  static String safe(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group())));
  }

  /** One word for a POSIX shell. */
  static String shellWord(String text) {
    return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** A line of the result. */
  void print(String line) {
    out.println(safe(line));
  }

  /** A line beside the result, on standard error. */
  void note(String line) {
    err.println(safe(line));
  }

  /** Asks, and ends the command unless the answer on standard input is yes. */
  void confirm(String question) throws IOException {
    err.print(safe(question) + " [y/N] ");
    err.flush();
    String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
    if (answer == null || !interactive) {
      err.println();
    }
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new CommandFailure(
          ExitCode.FAILED, "nothing was changed; answer y, or give --yes in a script");
    }
  }

  /** Whether nobody reads the output any more, as after {@code | head}. */
  boolean outputClosed() {
    return out.checkError();
  }

  /** From now on SIGTERM and Ctrl-C complete the result, and no longer end the process. */
  CompletableFuture<Void> stopRequest() {
    CompletableFuture<Void> request = new CompletableFuture<>();
    onStop.accept(() -> request.complete(null));
    return request;
  }

  /** An empty variable counts as unset. */
  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).map(String::strip).filter(v -> !v.isEmpty());
  }

  Map<String, String> environment() {
    return environment;
  }

  boolean interactive() {
    return interactive;
  }

  InputStream in() {
    return in;
  }

  PrintWriter out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  private static String escape(String character) {
    return switch (character) {
      case "\n" -> "\\n";
      case "\r" -> "\\r";
      case "\t" -> "\\t";
      default -> "\\u%04x".formatted((int) character.charAt(0));
    };
  }
}
