package dev.squirrelmq.examples.tickets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.test.TestNode;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.server.ResponseStatusException;

@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.NONE,
    properties = "spring.datasource.url=jdbc:h2:mem:tickets;LOCK_TIMEOUT=60000")
@DirtiesContext
class BoxOfficeTest {
  private static final Duration TIME_TO_PAY = Duration.ofMinutes(30);

  @RegisterExtension static final TestNode node = TestNode.start();

  @Autowired BoxOffice office;
  @Autowired Outbox outbox;
  @Autowired JdbcClient database;

  @DynamicPropertySource
  static void useTheNode(DynamicPropertyRegistry properties) {
    properties.add("squirrel.url", node::url);
    properties.add("squirrel.token", node::adminToken);
  }

  @TestConfiguration
  static class NodesClock {
    @Bean
    InstantSource squirrelClock() {
      return node.clock();
    }
  }

  @Test
  void anUnpaidOrderClosesAfterThirtyMinutesAndItsSeatIsFreeAgain() {
    String order = office.book("12A");
    assertThatThrownBy(() -> office.book("12A")).hasMessageContaining("not free");

    node.advance(TIME_TO_PAY);

    Wait.until(() -> office.state(order), state -> state == OrderState.CLOSED);
    assertThat(office.freeSeats()).contains("12A");
    assertThat(tryToPay(order)).isFalse();
  }

  @Test
  void payingCancelsTheTimeout() {
    String order = office.book("12B");
    office.pay(order);
    awaitRelayed();

    node.advance(TIME_TO_PAY);

    assertThat(timeoutOf(order).state()).isEqualTo(MessageState.CANCELLED);
    assertThat(office.state(order)).isEqualTo(OrderState.PAID);
    assertThat(office.freeSeats()).doesNotContain("12B");
  }

  @Test
  void aPaymentThatRacesItsTimeoutGivesExactlyOneOutcome() {
    Map<String, String> orders = new LinkedHashMap<>();
    for (int row = 1; row <= 60; row++) {
      String seat = row + "R";
      database.sql("INSERT INTO seats (seat) VALUES (?)").param(seat).update();
      orders.put(seat, office.book(seat));
    }
    awaitRelayed();

    // The timeouts come first to last and the payments last to first, so somewhere they meet.
    node.advance(TIME_TO_PAY);
    List<String> lastFirst = new ArrayList<>(orders.values());
    Collections.reverse(lastFirst);
    Wait.until(() -> timeoutOf(lastFirst.get(0)), trace -> trace.state() == MessageState.ROUTED);
    List<String> paid = lastFirst.stream().filter(this::tryToPay).toList();

    awaitRelayed();
    orders.forEach(
        (seat, order) -> {
          Wait.until(() -> timeoutOf(order), BoxOfficeTest::isOver);
          boolean won = paid.contains(order);
          assertThat(office.state(order)).isEqualTo(won ? OrderState.PAID : OrderState.CLOSED);
          assertThat(office.freeSeats().contains(seat)).isEqualTo(!won);
        });
    assertThat(outbox.parked()).isEmpty();
  }

  private boolean tryToPay(String order) {
    try {
      office.pay(order);
      return true;
    } catch (ResponseStatusException tooLate) {
      return false;
    }
  }

  private void awaitRelayed() {
    Wait.until(outbox::status, status -> status.waiting() == 0);
  }

  private static Trace timeoutOf(String order) {
    return node.squirrel().messages().trace("key:timeout-" + order);
  }

  private static boolean isOver(Trace timeout) {
    return timeout.state() == MessageState.CANCELLED
        || timeout.deliveries().stream().anyMatch(leg -> leg.state() == DeliveryState.DELIVERED);
  }
}
