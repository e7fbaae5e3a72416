package dev.squirrelmq.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Body;
import dev.squirrelmq.SquirrelException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JsonCodecTest {
  private final JsonCodec codec = new JsonCodec();

  record Order(long id, BigDecimal price, Instant at, Optional<String> note) {}

  @Test
  void anObjectTravelsAsJson() {
    Order order = new Order(7, new BigDecimal("1.10"), Instant.EPOCH, Optional.of("x"));
    Body body = codec.encode(order);

    assertThat(body)
        .isEqualTo(
            Body.json("{\"id\":7,\"price\":1.10,\"at\":\"1970-01-01T00:00:00Z\",\"note\":\"x\"}"));
    assertThat(codec.decode(body, Order.class)).isEqualTo(order);
  }

  @Test
  void textAndBytesTravelAsTheyAre() {
    assertThat(codec.encode("\"a\"")).isEqualTo(Body.text("\"a\""));
    assertThat(codec.decode(Body.text("\"a\""), String.class)).isEqualTo("\"a\"");
    assertThat(codec.decode(Body.json("\"a\""), String.class)).isEqualTo("a");
    assertThat(codec.decode(Body.json("{ }"), String.class)).isEqualTo("{ }");
    assertThat(codec.decode(codec.encode(new byte[] {-1}), byte[].class))
        .isEqualTo(new byte[] {-1});
  }

  @Test
  void aBodyThatIsNoSuchObjectIsRefused() {
    for (String json : List.of("", "null", "[]", "{\"id\":1.5}", "{} {}")) {
      assertThatThrownBy(() -> codec.decode(Body.json(json), Order.class))
          .isInstanceOf(SquirrelException.Invalid.class)
          .hasMessageContaining("Order");
    }
  }
}
