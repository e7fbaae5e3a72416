package dev.squirrelmq.push;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Comparator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * IP addresses in every spelling that browsers and {@code inet_aton} read: {@code 127.1}, {@code
 * 0x7f.0.0.1}, {@code 0177.0.0.1} and {@code 2130706433} are all the loopback address.
 */
final class AddressLiteral {
  private static final Pattern ENDS_IN_NUMBER =
      Pattern.compile("(?:.*\\.)?(?:\\d+|0x[0-9a-f]*)\\.?");
  private static final Pattern NUMBER = Pattern.compile("\\d+|0x[0-9a-f]+");
  private static final Pattern ZEROS = Pattern.compile("(?:^|:)0(?::0)++(?::|$)");

  private AddressLiteral() {}

  /** The address that a URL's host, in lower case, spells; null if the host is a name. */
  static @Nullable InetAddress parse(String field, String host) {
    boolean bracketed = host.startsWith("[");
    if (!bracketed && !ENDS_IN_NUMBER.matcher(host).matches()) {
      return null;
    }
    String plain = bracketed ? host.replaceFirst("%.*]", "]") : dottedQuad(field, host);
    try {
      // Either form is parsed, and never looked up.
      return InetAddress.getAllByName(plain)[0];
    } catch (UnknownHostException e) {
      throw PushUrl.badHost(field, host);
    }
  }

  /** The usual spelling, in which the longest run of zeros in an IPv6 address is left out. */
  static String format(InetAddress address) {
    String full = address.getHostAddress().replaceFirst("%.*", "");
    return ZEROS
        .matcher(full)
        .results()
        .max(Comparator.comparingLong(run -> run.group().chars().filter(c -> c == '0').count()))
        .map(run -> full.substring(0, run.start()) + "::" + full.substring(run.end()))
        .orElse(full);
  }

  /** Each part is one byte, except the last part, which fills the remaining bytes. */
  private static String dottedQuad(String field, String host) {
    String[] parts = host.replaceFirst("\\.$", "").split("\\.", -1);
    if (parts.length > 4) {
      throw PushUrl.badHost(field, host);
    }
    long address = 0;
    for (int i = 0; i < parts.length; i++) {
      int bits = i < parts.length - 1 ? 8 : 32 - 8 * i;
      long value = number(parts[i], field, host);
      if (value >> bits != 0) {
        throw PushUrl.badHost(field, host);
      }
      address = (address << bits) | value;
    }
    return (address >> 24)
        + "."
        + ((address >> 16) & 0xff)
        + "."
        + ((address >> 8) & 0xff)
        + "."
        + (address & 0xff);
  }

  private static long number(String part, String field, String host) {
    if (!NUMBER.matcher(part).matches()) {
      throw PushUrl.badHost(field, host);
    }
    try {
      return Long.decode(part);
    } catch (NumberFormatException e) {
      throw PushUrl.badHost(field, host);
    }
  }
}
