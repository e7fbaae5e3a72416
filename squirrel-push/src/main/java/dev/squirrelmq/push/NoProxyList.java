package dev.squirrelmq.push;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hosts that are reached without the proxy. */
public final class NoProxyList {
  public static final NoProxyList EMPTY = new NoProxyList(Set.of(), AddressRanges.of());

  private static final String EVERY_HOST = "*";
  private static final Pattern ENTRY =
      Pattern.compile("(?:\\*?\\.)?(?<host>[^/@?#]+)(?:/(?<bits>\\d{1,3}))?");

  private final Set<String> domains;
  private final AddressRanges ranges;

  private NoProxyList(Set<String> domains, AddressRanges ranges) {
    this.domains = domains;
    this.ranges = ranges;
  }

  /**
   * Reads names, suffixes, addresses and ranges, separated by commas or spaces.
   *
   * @throws SquirrelException.Invalid naming the field and the entry
   */
  public static NoProxyList parse(String field, String text) {
    Set<String> domains = new HashSet<>();
    List<String> blocks = new ArrayList<>();
    for (String entry : text.split("[,\\s]+", -1)) {
      if (entry.equals(EVERY_HOST)) {
        domains.add(entry);
      } else if (!entry.isEmpty()) {
        add(field, entry, domains, blocks);
      }
    }
    return new NoProxyList(domains, AddressRanges.of(blocks.toArray(String[]::new)));
  }

  /** A name in the list also stands for every name below it, as it does for curl. */
  boolean contains(String host) {
    String name = withoutFinalDot(host);
    return domains.contains(EVERY_HOST)
        || domains.stream().anyMatch(domain -> name.equals(domain) || name.endsWith("." + domain));
  }

  boolean contains(InetAddress address) {
    return ranges.contain(address.getAddress());
  }

  private static void add(String field, String entry, Set<String> domains, List<String> blocks) {
    Matcher parts = ENTRY.matcher(entry);
    if (!parts.matches()) {
      throw badEntry(field, entry);
    }
    String host = parts.group("host");
    PushUrl url;
    try {
      boolean bare = host.contains(":") && !host.startsWith("[");
      url = PushUrl.parse(field, "http://" + (bare ? "[" + host + "]" : host) + ":80");
    } catch (SquirrelException e) {
      throw badEntry(field, entry);
    }
    InetAddress address = url.literal();
    String bits = parts.group("bits");
    if (address == null && bits == null) {
      domains.add(withoutFinalDot(url.host()));
      return;
    }
    // A short form such as 10.1 means 10.0.0.1 in a URL, but people write it for a range.
    if (address == null || (!host.contains(":") && !host.equals(url.host()))) {
      throw badEntry(field, entry);
    }
    int allBits = Byte.SIZE * address.getAddress().length;
    if (bits != null && Integer.parseInt(bits) > allBits) {
      throw badEntry(field, entry);
    }
    blocks.add(url.host() + "/" + (bits == null ? Integer.toString(allBits) : bits));
  }

  private static String withoutFinalDot(String host) {
    return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
  }

  private static SquirrelException badEntry(String field, String entry) {
    return Rules.broken(
        field + " entry",
        entry,
        "must be a name, a suffix such as .example.com, an address, or a range such as 10.0.0.0/8,"
            + " without a port");
  }
}
