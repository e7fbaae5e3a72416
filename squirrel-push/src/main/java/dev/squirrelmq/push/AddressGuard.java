package dev.squirrelmq.push;

import dev.squirrelmq.SquirrelException;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/** Keeps pushes away from the networks behind the firewall. */
final class AddressGuard {
  /** Who may connect to an address. */
  enum Reach {
    PUBLIC,
    /** Loopback, private and every other range that the internet does not route. */
    PRIVATE,
    /** Where cloud machines hand out their credentials: nobody may. */
    LINK_LOCAL
  }

  private static final Ranges NON_PUBLIC =
      Ranges.of(
          "0.0.0.0/8",
          "10.0.0.0/8",
          "100.64.0.0/10",
          "127.0.0.0/8",
          "172.16.0.0/12",
          "192.0.0.0/24",
          "192.0.2.0/24",
          "192.88.99.0/24",
          "192.168.0.0/16",
          "198.18.0.0/15",
          "198.51.100.0/24",
          "203.0.113.0/24",
          "224.0.0.0/3",
          "2001::/23",
          "2001:db8::/32",
          "3fff::/20");
  private static final Ranges GLOBAL_IPV6 = Ranges.of("2000::/3");

  // IPv6 addresses that a gateway or the kernel turns into the IPv4 address inside them.
  private static final Ranges NAT64 = Ranges.of("64:ff9b::/96");
  private static final Ranges SIX_TO_FOUR = Ranges.of("2002::/16");
  private static final Ranges LOCAL_TRANSLATION =
      Ranges.of("::/96", "::ffff:0:0:0/96", "64:ff9b:1::/48");

  private AddressGuard() {}

  /** Refuses an address that a URL spells out. */
  static void check(InetAddress address, boolean privateAddresses) {
    if (!allows(address, privateAddresses)) {
      throw new SquirrelException.Forbidden(
          "address-not-allowed",
          "target.url's host " + AddressLiteral.format(address) + " is " + objection(address));
    }
  }

  static boolean allows(InetAddress address, boolean privateAddresses) {
    Reach reach = reach(address);
    return reach == Reach.PUBLIC || (reach == Reach.PRIVATE && privateAddresses);
  }

  /** Why an address is refused, without naming it: what a name resolves to may be a secret. */
  static String objection(InetAddress address) {
    return reach(address) == Reach.LINK_LOCAL
        ? "a link-local address, which is never allowed"
        : "a private or otherwise non-public address, which is not allowed without privateTargets";
  }

  static Reach reach(InetAddress address) {
    if (address.isLinkLocalAddress()) {
      return Reach.LINK_LOCAL;
    }
    if (address instanceof Inet4Address) {
      return NON_PUBLIC.contain(address) ? Reach.PRIVATE : Reach.PUBLIC;
    }
    if (NAT64.contain(address) || isMapped(address)) {
      return reach(embedded(address, 12));
    }
    if (SIX_TO_FOUR.contain(address)) {
      return reach(embedded(address, 2));
    }
    if (LOCAL_TRANSLATION.contain(address) && embedded(address, 12).isLinkLocalAddress()) {
      return Reach.LINK_LOCAL;
    }
    boolean routed = GLOBAL_IPV6.contain(address) && !NON_PUBLIC.contain(address);
    return routed ? Reach.PUBLIC : Reach.PRIVATE;
  }

  /** Java folds {@code ::ffff:a.b.c.d} into IPv4 when it parses, but a DNS answer need not be. */
  private static boolean isMapped(InetAddress address) {
    ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
    return bytes.getLong() == 0 && bytes.getInt() == 0xffff;
  }

  private static InetAddress embedded(InetAddress address, int offset) {
    int ipv4 = ByteBuffer.wrap(address.getAddress()).getInt(offset);
    return NetUtil.createInetAddressFromIpAddressString(NetUtil.intToIpAddress(ipv4));
  }

  private record Ranges(List<IpSubnetFilterRule> rules) {
    static Ranges of(String... blocks) {
      return new Ranges(
          Stream.of(blocks)
              .map(block -> new IpSubnetFilterRule(block, IpFilterRuleType.ACCEPT))
              .toList());
    }

    boolean contain(InetAddress address) {
      InetSocketAddress socket = new InetSocketAddress(address, 0);
      return rules.stream().anyMatch(rule -> rule.matches(socket));
    }
  }
}
