package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.push.AddressGuard.Reach;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only classifies: nothing here is ever looked up or connected to. */
class AddressGuardTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.169.254",
        "169.254.0.23",
        "168.63.129.16",
        "100.100.100.200",
        "100.96.0.96",
        "192.0.0.192"
      })
  void aMetadataAddressIsClosedInEveryIpv6FormToo(String text) throws UnknownHostException {
    InetAddress address = InetAddress.getByName(text);
    String hex = HexFormat.of().formatHex(address.getAddress());
    String inverted = HexFormat.of().toHexDigits(~HexFormat.fromHexDigits(hex));
    List<String> forms =
        List.of(
            "00000000000000000000ffff" + hex, // Mapped
            "000000000000000000000000" + hex, // Compatible
            "0000000000000000ffff0000" + hex, // Translated
            "0064ff9b0000000000000000" + hex, // NAT64
            "0064ff9b0001000000000000" + hex, // Local NAT64, with a prefix of 96 bits
            "0064ff9b0001000000" + hex + "000000", // Of 64 bits
            "0064ff9b000100" + hex.substring(0, 2) + "00" + hex.substring(2) + "00000000", // Of 56
            "0064ff9b0001" + hex.substring(0, 4) + "00" + hex.substring(4) + "0000000000", // Of 48
            "2002" + hex + "00000000000000000001", // 6to4
            "20010000" + hex + "0000000000000000", // Teredo, as the server
            "200100000b00000100000000" + inverted); // Teredo, as the client

    assertThat(AddressGuard.allows(address, true)).isFalse();
    for (String form : forms) {
      // As from DNS, where a mapped address is not folded into IPv4.
      InetAddress ipv6 = Inet6Address.getByAddress(null, HexFormat.of().parseHex(form), -1);
      assertThat(AddressGuard.reach(ipv6)).as(form).isEqualTo(Reach.CLOSED);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "fd00:ec2::254, CLOSED",
    "fd00:ec2::23, CLOSED",
    "fd20:ce::254, CLOSED",
    "fd00:c1::a9fe:a9fe, CLOSED",
    "fd00:100::100:200, CLOSED",
    "fd00:a9fe:a9fe::1, CLOSED",
    "fd00:42::42, CLOSED",
    "fe80::a9fe:a9fe, CLOSED",
    "febf::1, CLOSED",
    "168.63.129.15, PUBLIC",
    "168.63.129.17, PUBLIC",
    "64:ff9b::168.63.129.17, PUBLIC",
    "2002:a83f:8111::, PUBLIC",
    "223.255.255.255, PUBLIC",
    "2001:200::1, PUBLIC",
    "2600::a9fe:a9fe, PUBLIC",
    "100.100.100.201, PRIVATE",
    "fd00:ec3::254, PRIVATE",
    "fd00:42::43, PRIVATE",
    "2001:1ff::1, PRIVATE",
    "64:ff9b:1::b00:1, PRIVATE",
    "::1, PRIVATE",
  })
  void aRangeEndsWhereItShould(String text, Reach reach) throws UnknownHostException {
    assertThat(AddressGuard.reach(InetAddress.getByName(text))).isEqualTo(reach);
  }
}
