package dev.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.test.AutoConfigureSquirrel;
import dev.squirrelmq.test.SquirrelProbe;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.transaction.annotation.Transactional;

@SpringBootTest(properties = "shop.rabbitmq=false")
@AutoConfigureSquirrel
@Transactional
class ProbeTest {
  @Autowired Shop shop;
  @Autowired Handlers handlers;
  @Autowired Squirrel squirrel;
  @Autowired SquirrelProbe probe;

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  interface Payment {}

  record Card(String number) implements Payment {}

  @Test
  void anOrderIsPublishedAndHandled() {
    shop.place(false);

    assertThat(probe.assertPublished("order.add", Order.class).customer()).isEqualTo("张三");
    probe.awaitListener("listener");
    assertThat(handlers.ledger()).singleElement().asString().endsWith("acme r1");
  }

  @Test
  void anOrderThatFailsIsNotPublished() {
    assertThatThrownBy(() -> shop.place(true)).hasMessage("an expected failure");

    probe.assertNothingPublished();
  }

  @Test
  void aListKeepsItsElementsTypesWithThisVersionOfJackson() {
    squirrel.publish("payments", List.of(new Card("6222")));

    assertThat(probe.assertPublished("payments", Payment[].class))
        .containsExactly(new Card("6222"));
  }
}
