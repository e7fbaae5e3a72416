package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class StandaloneTest extends OneApplication
    implements ListenerSuite, ContextSuite, TransactionSuite, PushSuite {
  @Override
  protected Application describe() {
    return PushSuite.guarded(
            Application.of(
                ListenerSuite.Methods.class,
                ContextSuite.Methods.class,
                TransactionSuite.Methods.class,
                PushSuite.Methods.class))
        .standalone()
        .jdbc(Application.h2())
        .with("actuator");
  }

  @Test
  void aCallInATransactionOnAnUnknownDatabaseIsRefused() {
    assertRefusedElsewhere(
        "cannot reach",
        () -> squirrel().publish("elsewhere", "text", m -> m.idempotencyKey("elsewhere")));
    assertRefusedElsewhere("cannot reach", () -> squirrel().messages().cancel("key:elsewhere"));

    Wait.until(bean(Outbox.class)::status, status -> status.waiting() == 0);
    assertThatThrownBy(() -> squirrel().messages().trace("key:elsewhere"))
        .isInstanceOf(SquirrelException.NotFound.class);
  }

  @Test
  void withoutAnOutboxAPublishInATransactionIsRefusedUnlessTheOutboxIsTurnedOff() {
    try (var bare = Application.of().standalone().start()) {
      assertRefusedElsewhere(
          "no DataSource", () -> bare.getBean(Squirrel.class).publish("elsewhere", "text"));
    }
    try (var off = Application.of().standalone().set("squirrel.outbox.enabled", false).start()) {
      Squirrel squirrel = off.getBean(Squirrel.class);

      String id = elsewhere().execute(status -> squirrel.publish("elsewhere", "text").id());

      assertThat(squirrel.messages().trace(id).topic()).isEqualTo("elsewhere");
    }
  }

  @Test
  void aPublishThatASavepointUndoesIsNeverSent() {
    TransactionTemplate outer = new TransactionTemplate(bean(PlatformTransactionManager.class));

    for (boolean readOnly : List.of(false, true)) {
      outer.setReadOnly(readOnly);
      outer.executeWithoutResult(
          status -> {
            squirrel().publish("savepoint.before", "text");
            Object savepoint = status.createSavepoint();
            squirrel().publish("savepoint.undone", "text");
            status.rollbackToSavepoint(savepoint);
          });
    }

    Wait.until(bean(Outbox.class)::status, status -> status.waiting() == 0);
    assertThat(
            squirrel()
                .messages()
                .list(MessageQuery.ALL.withTopic("savepoint.*"), new Paging(10, null))
                .items())
        .extracting(Trace::topic)
        .containsExactly("savepoint.before", "savepoint.before");
  }

  private static void assertRefusedElsewhere(String reason, Runnable call) {
    assertThatThrownBy(() -> elsewhere().executeWithoutResult(status -> call.run()))
        .hasMessageContaining(reason);
  }

  private static TransactionTemplate elsewhere() {
    Database other = Application.h2();
    return new TransactionTemplate(
        new JdbcTransactionManager(
            new DriverManagerDataSource(other.url(), other.user(), other.password())));
  }
}
