package dev.squirrelmq.client.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.druid.wall.spi.MySqlWallProvider;
import java.util.Collections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseKindTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 500})
  void druidsWallFilterAllowsTheDelete(int rows) {
    String table = DatabaseKind.MYSQL.qualify("my-shop", Table.OUTBOX.bareName());
    String sql = DatabaseKind.MYSQL.deleteByIds(table, Collections.nCopies(rows, 1L));

    assertThat(new MySqlWallProvider().check(sql).getViolations()).isEmpty();
  }
}
