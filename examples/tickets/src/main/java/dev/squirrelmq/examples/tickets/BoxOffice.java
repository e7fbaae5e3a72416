package dev.squirrelmq.examples.tickets;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.SquirrelListener;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Books seats, each with a delayed message that closes the order unless it has been paid. */
@RestController
class BoxOffice {
  private final JdbcClient database;
  private final Squirrel squirrel;
  private final Duration timeToPay;

  BoxOffice(
      JdbcClient database, Squirrel squirrel, @Value("${tickets.time-to-pay}") Duration timeToPay) {
    this.database = database;
    this.squirrel = squirrel;
    this.timeToPay = timeToPay;
  }

  /** Answers with the order's id. */
  @PostMapping("/seats/{seat}/booking")
  @Transactional
  public String book(@PathVariable String seat) {
    String order = UUID.randomUUID().toString();
    if (!change("UPDATE seats SET order_id = ? WHERE seat = ? AND order_id IS NULL", order, seat)) {
      throw new ResponseStatusException(HttpStatus.CONFLICT, "the seat is not free");
    }
    change("INSERT INTO orders VALUES (?, 'UNPAID')", order);
    squirrel.publish(
        "ticket.timeout",
        new Timeout(order),
        message -> message.delay(timeToPay).idempotencyKey("timeout-" + order));
    return order;
  }

  @PostMapping("/orders/{order}/payment")
  @Transactional
  public void pay(@PathVariable String order) {
    if (!settle(order, OrderState.PAID)) {
      throw new ResponseStatusException(HttpStatus.CONFLICT, "the order does not await payment");
    }
    squirrel.messages().cancel("key:timeout-" + order);
  }

  @SquirrelListener(subscription = "ticket-timeouts", topics = "ticket.timeout")
  public void close(Timeout timeout) {
    if (settle(timeout.order(), OrderState.CLOSED)) {
      change("UPDATE seats SET order_id = NULL WHERE order_id = ?", timeout.order());
    }
  }

  @GetMapping("/orders/{order}")
  public OrderState state(@PathVariable String order) {
    return database
        .sql("SELECT state FROM orders WHERE id = ?")
        .param(order)
        .query(OrderState.class)
        .optional()
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
  }

  @GetMapping("/seats")
  public List<String> freeSeats() {
    return database
        .sql("SELECT seat FROM seats WHERE order_id IS NULL ORDER BY seat")
        .query(String.class)
        .list();
  }

  /**
   * The timeout may be on its way when the payment cancels it. This one conditional write decides
   * the race: whichever comes second changes nothing.
   */
  private boolean settle(String order, OrderState outcome) {
    return change(
        "UPDATE orders SET state = ? WHERE id = ? AND state = 'UNPAID'", outcome.name(), order);
  }

  private boolean change(String sql, Object... values) {
    return database.sql(sql).params(values).update() > 0;
  }

  public record Timeout(String order) {}
}
