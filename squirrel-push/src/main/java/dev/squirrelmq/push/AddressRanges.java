package dev.squirrelmq.push;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Blocks of IPv4 and IPv6 addresses. Netty's subnet rules are not used, because what they match
 * differs between its versions.
 */
final class AddressRanges {
  private final List<Block> blocks;

  private AddressRanges(List<Block> blocks) {
    this.blocks = blocks;
  }

  /** Takes blocks such as {@code 10.0.0.0/8} and {@code fe80::/10}. */
  static AddressRanges of(String... blocks) {
    return new AddressRanges(Stream.of(blocks).map(Block::parse).toList());
  }

  /** Takes the 4 or 16 bytes of an address. A block holds addresses of its own family only. */
  boolean contain(byte[] address) {
    BigInteger value = new BigInteger(1, address);
    return blocks.stream().anyMatch(block -> block.holds(Byte.SIZE * address.length, value));
  }

  private record Block(int addressBits, int hostBits, BigInteger prefix) {
    private static final BigInteger MAPPED = BigInteger.valueOf(0xffffL << 32);

    static Block parse(String text) {
      String[] parts = text.split("/", 2);
      byte[] bytes;
      try {
        bytes = InetAddress.getAllByName(parts[0])[0].getAddress();
      } catch (UnknownHostException e) {
        throw new IllegalArgumentException(text, e);
      }
      int addressBits = text.contains(":") ? 128 : 32;
      BigInteger first = new BigInteger(1, bytes);
      if (Byte.SIZE * bytes.length < addressBits) {
        // Java has read an IPv4-mapped address as its IPv4 address.
        first = first.or(MAPPED);
      }
      int hostBits = addressBits - Integer.parseInt(parts[1]);
      return new Block(addressBits, hostBits, first.shiftRight(hostBits));
    }

    boolean holds(int bits, BigInteger address) {
      return bits == addressBits && address.shiftRight(hostBits).equals(prefix);
    }
  }
}
