package dev.squirrelmq.store.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mariadb.jdbc.Configuration;

class PreferredTlsTest {
  @ParameterizedTest
  @CsvSource({
    "db.example/shop, true",
    "127.db.example/shop?serverTimezone=UTC, true",
    "db.example/shop?useUnicode=true&useSSL=false, false",
    "db.example/shop?sslMode=DISABLED, false",
    "db.example/shop?sslMode=verify-full, false",
    "localhost/shop, false",
    "127.0.0.1:3307/shop, false",
    "[::1]:3307/shop, false",
    "localhost/shop?sslMode=PREFERRED&useUnicode=true, true"
  })
  void itIsTheDefaultForAnotherMachine(String address, boolean applies) throws SQLException {
    String url = "jdbc:mariadb://" + address;
    Configuration parsed = Configuration.parse(PreferredTls.forDriver(url));

    assertThat(new PreferredTls(url).appliesTo(parsed.addresses().get(0))).isEqualTo(applies);
  }
}
