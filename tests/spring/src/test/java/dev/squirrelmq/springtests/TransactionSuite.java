package dev.squirrelmq.springtests;

import static dev.squirrelmq.DeliveryState.DELIVERED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The outbox and the inbox in Spring's transactions. */
public interface TransactionSuite extends Running {
  @Test
  default void aPublishIsWrittenInItsTransactionAndSentAfterTheCommit() {
    inTransaction(
        () -> {
          bean(Ledger.class).write("committed");
          publish("committed");
          assertThat(
                  bean(JdbcTemplate.class)
                      .queryForList("SELECT DISTINCT name FROM squirrel_outbox", String.class))
              .containsExactly(Application.class.getPackageName());
          assertThat(sent("committed")).isEmpty();
        });

    awaitSent("committed");
    assertThat(bean(Ledger.class).count("committed")).isOne();
  }

  @Test
  default void aPublishInATransactionThatRollsBackIsNeverSent() {
    assertThatThrownBy(() -> bean(Methods.class).writePublishAndFail("rolled-back"))
        .hasMessage("too late");

    awaitEmptyOutbox();
    assertThat(sent("rolled-back")).isEmpty();
    assertThat(bean(Ledger.class).count("rolled-back")).isZero();
  }

  @Test
  default void anInnerTransactionCommitsItsPublishThoughTheOuterRollsBack() {
    TransactionTemplate inner = transaction();
    inner.setPropagationBehavior(TransactionTemplate.PROPAGATION_REQUIRES_NEW);

    transaction()
        .executeWithoutResult(
            outer -> {
              publish("outer");
              inner.executeWithoutResult(status -> publish("inner"));
              outer.setRollbackOnly();
            });

    awaitSent("inner");
    awaitEmptyOutbox();
    assertThat(sent("outer")).isEmpty();
  }

  @Test
  default void callsInAReadOnlyTransactionWaitForItsCommitToo() {
    String timeout = squirrel().publish("timeout", "text", m -> m.delay(Duration.ofHours(1))).id();
    TransactionTemplate readOnly = transaction();
    readOnly.setReadOnly(true);

    readOnly.executeWithoutResult(
        status -> {
          publish("read-only-undone");
          squirrel().messages().cancel(timeout);
          status.setRollbackOnly();
        });
    readOnly.executeWithoutResult(status -> publish("read-only"));

    awaitSent("read-only");
    awaitEmptyOutbox();
    assertThat(sent("read-only-undone")).isEmpty();
    assertThat(squirrel().messages().trace(timeout).state()).isEqualTo(MessageState.SCHEDULED);
  }

  @Test
  default void aPublishFromACallbackAfterTheCommitIsSent() {
    inTransaction(
        () ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    publish("after-commit");
                  }

                  @Override
                  public void afterCompletion(int status) {
                    publish("after-completion");
                  }
                }));

    assertThat(awaitSent("after-commit")).hasSize(1);
    assertThat(awaitSent("after-completion")).hasSize(1);
  }

  @Test
  default void aCancelAndARescheduleTakeEffectOnlyWithTheirCommit() {
    String id =
        squirrel().publish("timeout", "text", message -> message.delay(Duration.ofHours(1))).id();
    Instant later = Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);

    transaction()
        .executeWithoutResult(
            status -> {
              squirrel().messages().cancel(id);
              status.setRollbackOnly();
            });
    inTransaction(() -> squirrel().messages().reschedule(id, later));
    Trace moved =
        Wait.until(() -> squirrel().messages().trace(id), trace -> trace.deliverAt().equals(later));
    assertThat(moved.state()).isEqualTo(MessageState.SCHEDULED);

    inTransaction(() -> squirrel().messages().cancel(id));
    Wait.until(() -> squirrel().messages().trace(id).state(), MessageState.CANCELLED::equals);
  }

  @Test
  default void aListenersWritesAndPublishesHappenOnceThroughAFailureAndARepeat() {
    Published sent = squirrel().publish("credit", "points");
    await(DELIVERED, sent);

    repeat("credit", sent);

    assertThat(calls().of("credit")).hasSize(2);
    assertThat(bean(Ledger.class).count("points")).isOne();
    awaitEmptyOutbox();
    assertThat(sent("credited")).hasSize(1);
  }

  @Test
  default void aListenerWhoseTransactionIsMarkedForRollbackIsNotAcknowledged() {
    Trace.Leg leg = await(DELIVERED, squirrel().publish("doubtful", "doubt"));

    assertThat(leg.attempts())
        .extracting(Trace.Attempt::outcome)
        .containsExactly(Trace.Outcome.FAILURE, Trace.Outcome.SUCCESS);
    assertThat(bean(Ledger.class).count("doubt")).isOne();
  }

  @Test
  default void aListenerGetsTheIsolationAndTimeoutOfItsAnnotation() {
    await(DELIVERED, squirrel().publish("strict", "text"));

    assertThat(calls().of("strict"))
        .containsExactly(List.of(Connection.TRANSACTION_SERIALIZABLE, true));
  }

  @Test
  default void behindARowAPublishAwaitsItsCommitAndNeedsNoSecondConnection() throws SQLException {
    inTransaction(
        () -> squirrel().publish("unheard", "parked", m -> m.orderKey("k").mandatory(true)));
    Outbox outbox = bean(Outbox.class);
    long parked = Wait.until(outbox::parked, rows -> !rows.isEmpty()).get(0).id();
    String timeout = squirrel().publish("timeout", "text", m -> m.delay(Duration.ofHours(1))).id();
    TransactionTemplate readOnly = transaction();
    readOnly.setReadOnly(true);

    withOneFreeConnection(
        () -> {
          readOnly.executeWithoutResult(
              status -> {
                publishInOrder("behind.undone");
                status.setRollbackOnly();
              });
          readOnly.executeWithoutResult(
              status -> {
                publishInOrder("behind.read-only");
                squirrel().messages().cancel(timeout);
              });
          inTransaction(
              () ->
                  TransactionSynchronizationManager.registerSynchronization(
                      new TransactionSynchronization() {
                        @Override
                        public void afterCompletion(int status) {
                          publishInOrder("behind.completion");
                        }
                      }));
        });
    assertThat(sent("behind.*")).isEmpty();
    outbox.discard(parked);

    awaitEmptyOutbox();
    assertThat(sent("behind.*"))
        .extracting(Trace::topic)
        .containsExactlyInAnyOrder("behind.read-only", "behind.completion");
    assertThat(squirrel().messages().trace(timeout).state()).isEqualTo(MessageState.CANCELLED);
  }

  private void withOneFreeConnection(Runnable work) throws SQLException {
    HikariDataSource pool = bean(HikariDataSource.class);
    List<Connection> taken = new ArrayList<>();
    try {
      while (taken.size() < pool.getMaximumPoolSize() - 1) {
        taken.add(pool.getConnection());
      }
      work.run();
    } finally {
      for (Connection connection : taken) {
        connection.close();
      }
    }
  }

  private void publishInOrder(String topic) {
    squirrel().publish(topic, "text", m -> m.orderKey("k"));
  }

  private TransactionTemplate transaction() {
    return new TransactionTemplate(bean(PlatformTransactionManager.class));
  }

  private void inTransaction(Runnable work) {
    transaction().executeWithoutResult(status -> work.run());
  }

  private void publish(String topic) {
    squirrel().publish(topic, Order.SAMPLE);
  }

  private List<Trace> sent(String topic) {
    return squirrel()
        .messages()
        .list(MessageQuery.ALL.withTopic(topic), new Paging(10, null))
        .items();
  }

  private List<Trace> awaitSent(String topic) {
    return Wait.until(() -> sent(topic), messages -> !messages.isEmpty());
  }

  private void awaitEmptyOutbox() {
    Wait.until(bean(Outbox.class)::status, status -> status.waiting() == 0);
  }

  /** The service that the suite needs. It is a proxy, as it has transactional methods. */
  class Methods {
    private final Calls calls;
    private final Ledger ledger;
    private final Squirrel squirrel;

    Methods(Calls calls, Ledger ledger, Squirrel squirrel) {
      this.calls = calls;
      this.ledger = ledger;
      this.squirrel = squirrel;
    }

    @Transactional
    public void writePublishAndFail(String topic) {
      ledger.write(topic);
      squirrel.publish(topic, Order.SAMPLE);
      throw new IllegalStateException("too late");
    }

    @SquirrelListener(subscription = "credit", topics = "credit", initialDelay = "10ms")
    public void credit(String note) throws IOException {
      ledger.write(note);
      squirrel.publish("credited", note);
      if (calls.add("credit", note) == 1) {
        throw new IOException("checked, which by itself would not roll back");
      }
    }

    @Transactional(isolation = Isolation.SERIALIZABLE, timeoutString = "${strict.timeout:600}")
    @SquirrelListener(subscription = "strict", topics = "strict")
    public void strict() {
      boolean timed =
          TransactionSynchronizationManager.getResourceMap().values().stream()
              .anyMatch(bound -> bound instanceof ConnectionHolder holder && holder.hasTimeout());
      calls.add("strict", List.of(ledger.isolation(), timed));
    }

    @Transactional
    @SquirrelListener(subscription = "doubtful", topics = "doubtful", initialDelay = "10ms")
    public void doubt(String note) {
      ledger.write(note);
      if (calls.add("doubtful", note) == 1) {
        TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
      }
    }
  }
}
