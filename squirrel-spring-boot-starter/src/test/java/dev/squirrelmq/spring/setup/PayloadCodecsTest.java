package dev.squirrelmq.spring.setup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.json.JsonCodec;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

class PayloadCodecsTest {
  private static final Payment CARD = new Card("6222");
  private static final Payment SPLIT = new Split(List.of(CARD), new Split(List.of(), null));

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Card.class, name = "card"),
    @JsonSubTypes.Type(value = Split.class, name = "split"),
    @JsonSubTypes.Type(value = Cash.class, name = "cash")
  })
  interface Payment extends Serializable {}

  record Card(String cardNumber) implements Payment {}

  record Split(List<Payment> parts, @Nullable Split rest) implements Payment {}

  @JsonFormat(shape = JsonFormat.Shape.STRING)
  enum Cash implements Payment {
    YUAN
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  record Refund(int amount) {}

  record Event<T>(T data) {}

  record Batch<T extends Serializable>(List<T> items, Map<String, T> byName) {}

  record Receipt(
      Payment typed,
      @JsonTypeInfo(use = JsonTypeInfo.Id.NONE) Card bare,
      @JsonIgnoreProperties("cardNumber") Card masked) {}

  static Stream<PayloadCodec> codecs() {
    return Stream.of(new JsonCodec(), new Jackson3Codec(JsonMapper.builder().build()));
  }

  @ParameterizedTest
  @MethodSource("codecs")
  void whatIsPublishedIsReadAsTheSameGenericType(PayloadCodec codec) {
    List<Payment> mixed = List.of(CARD, SPLIT, Cash.YUAN);

    check(codec, SPLIT, new TypeReference<Payment>() {});
    check(codec, mixed, new TypeReference<List<Payment>>() {});
    check(codec, Set.of(CARD), new TypeReference<Set<Payment>>() {});
    check(codec, Optional.of(CARD), new TypeReference<Optional<Payment>>() {});
    check(codec, Map.of("一", mixed), new TypeReference<Map<String, List<Payment>>>() {});
    check(codec, new Payment[] {CARD, SPLIT}, new TypeReference<Payment[]>() {});
    check(codec, new Object[] {CARD, SPLIT}, new TypeReference<Payment[]>() {});
    check(codec, new Event<>(CARD), new TypeReference<Event<Payment>>() {});
    check(codec, new Event<>(new Refund(3)), new TypeReference<Event<Refund>>() {});
    check(codec, List.of(new Event<>(mixed)), new TypeReference<List<Event<List<Payment>>>>() {});
    check(codec, new Batch<>(mixed, Map.of("a", CARD)), new TypeReference<Batch<Payment>>() {});
  }

  @ParameterizedTest
  @MethodSource("codecs")
  void whatJacksonAlreadyWroteWellStaysAsItIs(PayloadCodec codec) {
    Card card = new Card("1");

    assertThat(codec.encode(new Event<>(List.of(1, "a"))).asText())
        .isEqualTo("{\"data\":[1,\"a\"]}");
    assertThat(codec.encode(new Receipt(card, card, card)).asText().replace('"', '\''))
        .isEqualTo(
            "{'typed':{'kind':'card','cardNumber':'1'},'bare':{'cardNumber':'1'},'masked':{'kind':'card'}}");
  }

  @Test
  @SuppressWarnings("serial")
  void aSubclassOfTheMapperKeepsItsSettingsAndIsLeftUnchanged() throws Exception {
    ObjectMapper mapper = new ObjectMapper() {};
    PayloadCodec codec = new JsonCodec(mapper);
    mapper.setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    assertThat(codec.encode(List.of(CARD)).asText()).contains("kind", "card_number");
    assertThat(mapper.writeValueAsString(List.of(CARD))).doesNotContain("kind");
  }

  private static void check(PayloadCodec codec, Object payload, TypeReference<?> type) {
    assertThat(codec.decode(codec.encode(payload), type.getType())).isEqualTo(payload);
  }
}
