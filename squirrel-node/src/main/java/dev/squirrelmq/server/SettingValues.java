package dev.squirrelmq.server;

import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.Durations;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.push.NoProxyList;
import dev.squirrelmq.push.PushProxy;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a setting's text as a typed value, or refuses it, saying where it was given. */
final class SettingValues {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,12}) ?(?:([km])(?:i?b)?|b)?", Pattern.CASE_INSENSITIVE);
  private static final Pattern TOKEN = Pattern.compile("[!-~]{16,}");
  private static final int LARGEST_BODY = 15 << 20;
  private static final int LAST_PORT = 65_535;

  private SettingValues() {}

  static int port(GivenSetting given) {
    if (!given.value().matches("\\d{1,5}") || Integer.parseInt(given.value()) > LAST_PORT) {
      throw given.broken("must be a number from 0 to " + LAST_PORT);
    }
    return Integer.parseInt(given.value());
  }

  static Duration duration(GivenSetting given) {
    try {
      Duration duration = Durations.parse(given.origin(), given.value());
      Rules.duration(given.origin(), duration, Duration.ZERO, Limits.LONGEST_DELAY);
      return duration;
    } catch (SquirrelException e) {
      throw new StartupException(e.detail(), e);
    }
  }

  /** As in Spring Boot, a kilobyte is 1024 bytes however it is spelt. */
  static int bodySize(GivenSetting given) {
    Matcher size = SIZE.matcher(given.value());
    if (size.matches()) {
      String unit = size.group(2);
      int shift = unit == null ? 0 : unit.equalsIgnoreCase("k") ? 10 : 20;
      long bytes = Long.parseLong(size.group(1)) << shift;
      if (bytes >= 1 && bytes <= LARGEST_BODY) {
        return (int) bytes;
      }
    }
    throw given.broken("must be a size from 1B to 15MiB, such as 512KiB or 2MiB");
  }

  static String token(GivenSetting given) {
    if (!TOKEN.matcher(given.value()).matches()) {
      throw given.brokenSecret("must have 16 characters or more, in ASCII and without spaces");
    }
    return given.value();
  }

  static String oneOf(GivenSetting given, List<String> choices) {
    String choice = given.value().toLowerCase(Locale.ROOT);
    if (!choices.contains(choice)) {
      throw given.broken("must be one of: " + String.join(", ", choices));
    }
    return choice;
  }

  /** A list with commas, which may be those of a Chinese input method. */
  static List<String> someOf(GivenSetting given, List<String> choices) {
    return Stream.of(given.value().split("[,，、]", -1))
        .map(
            item ->
                oneOf(new GivenSetting(given.key(), item, given.origin(), given.shared()), choices))
        .distinct()
        .toList();
  }

  static Path path(GivenSetting given) {
    // No shell expands the tilde in a file or after "=", and a folder named "~" is a trap.
    String name =
        given.value().startsWith("~/")
            ? System.getProperty("user.home") + given.value().substring(1)
            : given.value();
    try {
      return Path.of(name).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw given.broken("is not a path: " + e.getReason());
    }
  }

  static Path readableFile(GivenSetting given) {
    Path file = path(given);
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw given.broken("is not a file that can be read");
    }
    return file;
  }

  static String httpUrl(GivenSetting given) {
    return checked(() -> BaseUrl.parse(given.origin(), given.value()).toString());
  }

  static PushProxy proxy(GivenSetting given, @Nullable NoProxyList direct) {
    NoProxyList exceptions = direct == null ? NoProxyList.EMPTY : direct;
    return checked(() -> PushProxy.parse(given.origin(), given.value(), exceptions));
  }

  static NoProxyList noProxyList(GivenSetting given) {
    return checked(() -> NoProxyList.parse(given.origin(), given.value()));
  }

  private static <T> T checked(Supplier<T> read) {
    try {
      return read.get();
    } catch (SquirrelException e) {
      throw new StartupException(e.detail(), e);
    }
  }
}
