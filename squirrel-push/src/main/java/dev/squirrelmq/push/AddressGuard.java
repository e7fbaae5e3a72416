package dev.squirrelmq.push;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Violation;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps pushes away from the networks behind the firewall. */
final class AddressGuard {
  /** Who may connect to an address. */
  enum Reach {
    PUBLIC,
    /** Loopback, private and every other range that the internet does not route. */
    PRIVATE,
    /** Where a cloud hands out a machine's credentials and settings. Nobody may connect there. */
    CLOSED
  }

  private static final AddressRanges CLOSED =
      AddressRanges.of(
          "169.254.0.0/16", // Link-local, where most clouds have their metadata
          "fe80::/10", // The same in IPv6
          "168.63.129.16/32", // Azure's platform address
          "100.100.100.200/32", // Alibaba Cloud
          "fd00:100::100:200/128", // Alibaba Cloud
          "100.96.0.96/32", // Volcengine
          "192.0.0.192/32", // Oracle Cloud
          "fd00:c1::a9fe:a9fe/128", // Oracle Cloud
          "fd00:ec2::/32", // AWS: metadata, EKS Pod Identity, DNS and time
          "fd20:ce::254/128", // Google Cloud
          "fd00:a9fe:a9fe::1/128", // Akamai
          "fd00:42::42/128"); // Scaleway

  private static final AddressRanges NON_PUBLIC =
      AddressRanges.of(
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
  private static final AddressRanges GLOBAL_IPV6 = AddressRanges.of("2000::/3");

  // IPv6 addresses that a gateway or the kernel turns into the IPv4 address inside them. Java folds
  // ::ffff:a.b.c.d into IPv4 when it parses, but a DNS answer need not be folded.
  private static final AddressRanges MAPPED_OR_NAT64 =
      AddressRanges.of("::ffff:0:0/96", "64:ff9b::/96");
  private static final AddressRanges SIX_TO_FOUR = AddressRanges.of("2002::/16");
  private static final AddressRanges COMPATIBLE_OR_TRANSLATED =
      AddressRanges.of("::/96", "::ffff:0:0:0/96");
  private static final AddressRanges LOCAL_NAT64 = AddressRanges.of("64:ff9b:1::/48");
  private static final AddressRanges TEREDO = AddressRanges.of("2001::/32");

  private AddressGuard() {}

  /** Refuses an address that a URL spells out. */
  static void check(String field, InetAddress address, boolean privateAddresses) {
    if (!allows(address, privateAddresses)) {
      throw new SquirrelException.Forbidden(
              "address-not-allowed",
              field + "'s host " + AddressLiteral.format(address) + " is " + objection(address))
          .because(new Violation(field, "address-not-allowed", Map.of()));
    }
  }

  static boolean allows(InetAddress address, boolean privateAddresses) {
    Reach reach = reach(address);
    return reach == Reach.PUBLIC || (reach == Reach.PRIVATE && privateAddresses);
  }

  /** Why an address is refused, without naming it: what a name resolves to may be a secret. */
  static String objection(InetAddress address) {
    return reach(address) == Reach.CLOSED
        ? "a link-local or cloud metadata address, which is never allowed"
        : "a private or otherwise non-public address, which is not allowed without privateTargets";
  }

  static Reach reach(InetAddress address) {
    return reach(address.getAddress());
  }

  private static Reach reach(byte[] address) {
    if (CLOSED.contain(address)) {
      return Reach.CLOSED;
    }
    if (address.length == 4) {
      return NON_PUBLIC.contain(address) ? Reach.PRIVATE : Reach.PUBLIC;
    }
    if (MAPPED_OR_NAT64.contain(address)) {
      return reach(pick(address, 12, 13, 14, 15));
    }
    if (SIX_TO_FOUR.contain(address)) {
      return reach(pick(address, 2, 3, 4, 5));
    }
    if (possibleIpv4(address).anyMatch(CLOSED::contain)) {
      return Reach.CLOSED;
    }
    boolean routed = GLOBAL_IPV6.contain(address) && !NON_PUBLIC.contain(address);
    return routed ? Reach.PUBLIC : Reach.PRIVATE;
  }

  /** What a non-public IPv6 address may stand for, depending on how the network is set up. */
  private static Stream<byte[]> possibleIpv4(byte[] address) {
    byte[] last = pick(address, 12, 13, 14, 15);
    if (LOCAL_NAT64.contain(address)) {
      // RFC 6052's places after a prefix of 48, 56, 64 and 96 bits. Byte 8 is always skipped.
      return Stream.of(
          pick(address, 6, 7, 9, 10),
          pick(address, 7, 9, 10, 11),
          pick(address, 9, 10, 11, 12),
          last);
    }
    if (TEREDO.contain(address)) {
      // The server's address, and the client's with every bit inverted.
      byte[] client = ByteBuffer.allocate(4).putInt(~ByteBuffer.wrap(last).getInt()).array();
      return Stream.of(pick(address, 4, 5, 6, 7), client);
    }
    return COMPATIBLE_OR_TRANSLATED.contain(address) ? Stream.of(last) : Stream.empty();
  }

  private static byte[] pick(byte[] address, int a, int b, int c, int d) {
    return new byte[] {address[a], address[b], address[c], address[d]};
  }
}
