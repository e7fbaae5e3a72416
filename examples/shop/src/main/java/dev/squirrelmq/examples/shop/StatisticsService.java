package dev.squirrelmq.examples.shop;

import dev.squirrelmq.Message;
import dev.squirrelmq.spring.SquirrelListener;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Counts everything that happens to orders, from a backlog that credit's cannot hold up. */
@Profile("statistics")
@RestController
class StatisticsService {
  private final JdbcClient database;

  StatisticsService(JdbcClient database) {
    this.database = database;
  }

  @SquirrelListener(subscription = "statistics", topics = "order.#", concurrency = "1-4")
  public void count(Order order, Message message) {
    database.sql("INSERT INTO events VALUES (?, ?)").params(message.topic(), order.id()).update();
  }

  @GetMapping("/statistics")
  public Map<String, Long> countsByTopic() {
    Map<String, Long> counts = new TreeMap<>();
    database
        .sql("SELECT topic, COUNT(*) FROM events GROUP BY topic")
        .query(
            row -> {
              counts.put(row.getString(1), row.getLong(2));
            });
    return counts;
  }
}
