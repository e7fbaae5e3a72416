package dev.squirrelmq.examples.tickets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.MessageState;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.examples.tickets.BoxOffice.Timeout;
import dev.squirrelmq.test.AutoConfigureSquirrel;
import dev.squirrelmq.test.SquirrelProbe;
import dev.squirrelmq.test.TestNode;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.NONE,
    properties = "spring.datasource.url=jdbc:h2:mem:tickets;LOCK_TIMEOUT=60000")
@AutoConfigureSquirrel
class BoxOfficeTest {
  private static final Duration TIME_TO_PAY = Duration.ofMinutes(30);

  @Autowired SquirrelProbe probe;
  @Autowired TestNode node;
  @Autowired BoxOffice office;
  @Autowired Outbox outbox;
  @Autowired JdbcClient database;

  @Test
  @Transactional
  void bookingSchedulesATimeout() {
    String order = office.book("12C");

    assertThat(probe.assertPublished("ticket.timeout", Timeout.class))
        .isEqualTo(new Timeout(order));
  }

  @Test
  void aSeatThatIsNotFreeGetsNoTimeout() {
    assertThatThrownBy(() -> office.book("99Z")).hasMessageContaining("not free");

    probe.assertNothingPublished();
  }

  @Test
  void anUnpaidOrderClosesAfterThirtyMinutesAndItsSeatIsFreeAgain() {
    String order = office.book("12A");
    assertThatThrownBy(() -> office.book("12A")).hasMessageContaining("not free");

    node.advance(TIME_TO_PAY);
    probe.awaitListener("ticket-timeouts");

    assertThat(office.state(order)).isEqualTo(OrderState.CLOSED);
    assertThat(office.freeSeats()).contains("12A");
    assertThat(tryToPay(order)).isFalse();
  }

  @Test
  void payingCancelsTheTimeout() {
    String order = office.book("12B");
    office.pay(order);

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

    // The timeouts come first to last and the payments last to first, so somewhere they meet.
    node.advance(TIME_TO_PAY);
    List<String> lastFirst = new ArrayList<>(orders.values());
    Collections.reverse(lastFirst);
    Wait.until(() -> timeoutOf(lastFirst.get(0)), trace -> trace.state() == MessageState.ROUTED);
    List<String> paid = lastFirst.stream().filter(this::tryToPay).toList();

    probe.awaitListener("ticket-timeouts");
    orders.forEach(
        (seat, order) -> {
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

  private Trace timeoutOf(String order) {
    return node.squirrel().messages().trace("key:timeout-" + order);
  }
}
