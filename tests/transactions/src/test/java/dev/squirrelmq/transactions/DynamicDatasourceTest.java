package dev.squirrelmq.transactions;

import static dev.squirrelmq.transactions.Ledgers.count;
import static dev.squirrelmq.transactions.Service.afterCompletion;
import static dev.squirrelmq.transactions.Service.fail;
import static dev.squirrelmq.transactions.Service.failing;
import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.dynamic.datasource.annotation.DS;
import com.baomidou.dynamic.datasource.annotation.DSTransactional;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.transaction.TransactionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.transaction.annotation.Transactional;

/** baomidou's dynamic-datasource with MyBatis-Plus, both configured as their starters do it. */
@Tag("servers")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DynamicDatasourceTest {
  private final Database master = Ledgers.mysql();
  private final Database second = Ledgers.mysql();
  private final Database replica = readOnlyViewOf(second);
  private final Service app = start();
  private final Methods in = app.bean(Methods.class);
  private final Entries entries = app.bean(Entries.class);

  @AfterAll
  void stop() {
    app.close();
  }

  @Test
  void aPublishFollowsItsDsTransactional() {
    failing(() -> in.dsTransactional(() -> writePublishAndFail("local.undone")));
    failing(
        () ->
            in.dsTransactional(
                () -> {
                  in.secondTransactional(() -> writeAndPublish("local.inner-undone"));
                  in.secondTransactional(
                      () -> afterCompletion(() -> app.publish("local.too-early")));
                  fail();
                }));
    in.dsTransactional(() -> writeAndPublish("local.master"));
    in.dsTransactional(() -> in.second(() -> writeAndPublish("local.second")));

    assertThat(app.sent("local.*")).containsExactlyInAnyOrder("local.master", "local.second");
    assertThat(count(master, "local.undone")).isZero();
  }

  @Test
  void inADsTransactionalTheRowJoinsTheDatabaseThatHasTheWrites() {
    in.dsTransactional(
        () -> {
          in.second(() -> write("beside"));
          app.squirrel().publish("unheard", "text", message -> message.mandatory(true));
        });

    assertThat(app.sent("unheard")).isEmpty();
    assertThat(app.outbox().parked())
        .singleElement()
        .extracting("database")
        .isEqualTo("dataSource[second]");
  }

  @Test
  void aPublishOnTheSecondDatabaseIsRelayedFromThere() {
    failing(() -> in.secondTransactional(() -> writePublishAndFail("second.undone")));
    in.secondTransactional(() -> writeAndPublish("second.kept"));

    assertThat(app.sent("second.*")).containsExactly("second.kept");
    assertThat(count(second, "second.kept")).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"on-second", "on-second-transactional", "on-second-ds-transactional"})
  void aListenerOnTheSecondDatabaseWritesThereOnce(String listener) {
    assertOnceOnSecond(listener, "note." + listener, Runnable::run);
  }

  @Test
  void aServiceOnTheSecondDatabaseWritesThereOnce() {
    assertOnceOnSecond("plain", "service", in::second);
    assertOnceOnSecond("plain", "service.transactional", in::secondTransactional);
    assertOnceOnSecond("plain", "service.local", work -> in.dsTransactional(() -> in.second(work)));
  }

  @Test
  void aStatementThatMyBatisReusesStillFollowsTheRoute() {
    app.handle(
            "plain",
            call -> {
              write("reused");
              in.second(() -> write("reused"));
            })
        .repeat();

    assertThat(List.of(count(master, "reused"), count(second, "reused"))).containsExactly(1L, 1L);
  }

  @Test
  void aListenerReadsEachDatabasesOwnAnswerAndNeedsNoRightToWriteThere() {
    in.second(() -> write("only in second"));
    List<Long> counts = new ArrayList<>();
    Runnable query =
        () -> counts.add((long) entries.selectByMap(Map.of("note", "only in second")).size());

    app.handle(
            "plain",
            call -> {
              query.run();
              in.replica(query);
              query.run();
            })
        .repeat();

    assertThat(counts).containsExactly(0L, 1L, 0L);
  }

  @Test
  void aDsTransactionalThatFailsInsideAListenerCommitsNothingEvenIfTheListenerGoesOn() {
    Service.Handled handled =
        app.handle(
            "plain",
            call -> failing(() -> in.dsTransactional(() -> writePublishAndFail("caught"))));

    assertThat(handled.delivery().state()).isEqualTo(DeliveryState.DEAD);
    assertThat(count(master, "caught")).isZero();
    assertThat(app.sent("caught")).isEmpty();
  }

  private void assertOnceOnSecond(String listener, String note, Consumer<Runnable> route) {
    Service.Handled handled =
        app.handle(
                listener,
                call -> {
                  route.accept(() -> writeAndPublish(note));
                  if (call == 1) {
                    fail();
                  }
                })
            .repeat();

    assertThat(handled.calls()).isEqualTo(2);
    assertThat(count(second, note)).isOne();
    assertThat(count(master, note)).isZero();
    assertThat(app.sent(note)).hasSize(1);
  }

  private void write(String note) {
    Entry entry = new Entry();
    entry.note = note;
    entries.insert(entry);
  }

  private void writeAndPublish(String topic) {
    write(topic);
    app.publish(topic);
  }

  private void writePublishAndFail(String topic) {
    writeAndPublish(topic);
    fail();
  }

  private Service start() {
    Service.Builder service =
        Service.of(WithoutJta.class, Methods.class, Listeners.class)
            .set("mybatis-plus.configuration.default-executor-type", "reuse")
            .set("test.features", "baomidou|DataSourceTransactionManager");
    Map.of("master", master, "second", second, "replica", replica)
        .forEach(
            (name, database) -> {
              String prefix = "spring.datasource.dynamic.datasource." + name;
              service
                  .set(prefix + ".url", database.url())
                  .set(prefix + ".username", database.user());
            });
    return service.start();
  }

  private static Database readOnlyViewOf(Database database) {
    database.execute("CREATE USER reader");
    database.execute("GRANT SELECT ON entry TO reader");
    return new Database(database.url(), "reader", "");
  }

  /** Atomikos is on the class path for another test, and dynamic-datasource would use it. */
  static class WithoutJta {
    @Bean
    @Primary
    TransactionFactory transactionFactory() {
      return new SpringManagedTransactionFactory();
    }
  }

  static class Entry {
    String note;
  }

  @Mapper
  interface Entries extends BaseMapper<Entry> {}

  static class Methods {
    @DSTransactional
    public void dsTransactional(Runnable work) {
      work.run();
    }

    @DS("second")
    public void second(Runnable work) {
      work.run();
    }

    @DS("replica")
    public void replica(Runnable work) {
      work.run();
    }

    @DS("second")
    @Transactional
    public void secondTransactional(Runnable work) {
      work.run();
    }
  }

  static class Listeners {
    private final Scripts scripts;

    Listeners(Scripts scripts) {
      this.scripts = scripts;
    }

    @SquirrelListener(
        subscription = "plain",
        topics = "plain",
        initialDelay = "10ms",
        maxAttempts = "3")
    public void plain(String script) throws Exception {
      scripts.run(script);
    }

    @DS("second")
    @SquirrelListener(
        subscription = "on-second",
        topics = "on-second",
        initialDelay = "10ms",
        maxAttempts = "3")
    public void onSecond(String script) throws Exception {
      scripts.run(script);
    }

    @DS("second")
    @Transactional
    @SquirrelListener(
        subscription = "on-second-transactional",
        topics = "on-second-transactional",
        initialDelay = "10ms",
        maxAttempts = "3")
    public void onSecondTransactional(String script) throws Exception {
      scripts.run(script);
    }

    @DS("second")
    @DSTransactional
    @SquirrelListener(
        subscription = "on-second-ds-transactional",
        topics = "on-second-ds-transactional",
        initialDelay = "10ms",
        maxAttempts = "3")
    public void onSecondDsTransactional(String script) throws Exception {
      scripts.run(script);
    }
  }
}
