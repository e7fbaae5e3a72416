package dev.example;

import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.spring.SquirrelListener;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.MDC;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Each way to receive an order. Each writes a row, and then fails at its first attempt. */
@RestController
public class Handlers {
  private final JdbcTemplate jdbc;
  private final Set<String> tried = ConcurrentHashMap.newKeySet();

  Handlers(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  @SquirrelListener(subscription = "listener", topics = "order.add", initialDelay = "50ms")
  public void listen(Order order) {
    writeOrThrow("listener", order);
  }

  @SquirrelListener(subscription = "yearly", cron = "0 2 1 7 *", zone = "Asia/Shanghai")
  public void closeTheYear() {
    jdbc.update("DELETE FROM ledger");
  }

  @Idempotent
  @RabbitListener(queues = "credit", autoStartup = "${shop.rabbitmq:true}")
  public void consume(Message message) {
    writeOrThrow("queue", message.getMessageProperties().getContentType());
  }

  @Idempotent
  @PostMapping("/hooks/orders")
  public ResponseEntity<Void> receive(@RequestBody Order order) {
    return ResponseEntity.status(write("hook", order) ? 200 : 409).build();
  }

  @PostMapping("/hooks/plain")
  public void receivePlainly() {
    write("plain", "unsigned");
  }

  @Idempotent
  @PostMapping("/unguarded")
  public void receiveUnguarded() {
    write("unguarded", "unsigned");
  }

  @GetMapping("/ledger")
  public List<String> ledger() {
    return jdbc.queryForList(
        "SELECT handler || ': ' || entry FROM ledger ORDER BY handler", String.class);
  }

  private void writeOrThrow(String handler, Object seen) {
    if (!write(handler, seen)) {
      throw new IllegalStateException("an expected failure");
    }
  }

  private boolean write(String handler, Object seen) {
    String entry = seen + " " + SquirrelContext.tenant().orElse("") + " " + MDC.get("request");
    jdbc.update("INSERT INTO ledger VALUES (?, ?)", handler, entry);
    return !tried.add(handler);
  }
}
