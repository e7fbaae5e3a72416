package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;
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
  void aPublishThatASavepointUndoesIsNeverSent() {
    TransactionTemplate outer = new TransactionTemplate(bean(PlatformTransactionManager.class));

    for (boolean heldInMemory : List.of(false, true)) {
      outer.setReadOnly(heldInMemory);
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
}
