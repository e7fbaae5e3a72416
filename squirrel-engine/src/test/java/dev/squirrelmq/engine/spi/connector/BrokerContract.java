package dev.squirrelmq.engine.spi.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.TargetSettings;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * What a {@link Connector} for queues must do beyond the others: receipts, returns and routing
 * keys.
 */
public abstract class BrokerContract extends ConnectorContract {
  protected static final String QUEUE = "work";

  /** Takes the next message from {@link #QUEUE}, and gives it back as a failure. */
  protected abstract void giveBack();

  protected abstract void deleteQueue();

  @Override
  protected final TargetSettings target() {
    return TargetSettings.queue(QUEUE, true);
  }

  @Test
  final void aConsumerGetsAReceiptThatThePublisherCannotForge() {
    handOff(open(start()), delivery("1", Body.text("x"), Map.of("squirrel-receipt", "other")));

    assertThat(consume().headers()).containsEntry("squirrel-receipt", "receipt-1");
  }

  @Test
  final void whatAConsumerGivesBackIsReported() {
    handOff(open(start()), delivery("1"));

    giveBack();

    until(() -> host.returnedReceipts().contains("receipt-1"));
  }

  @Test
  final void aDeletedQueueIsMadeAgainAndWhatItHeldIsResent() {
    Target target = open(start());
    handOff(target, delivery("1"));
    host.resentSubscriptions().clear();

    deleteQueue();

    until(() -> host.resentSubscriptions().contains(SUBSCRIPTION));
    handOff(target, delivery("2"));
    assertThat(consume().id()).isEqualTo("2");
  }

  @Test
  final void aMessageWithoutAValidTopicIsSetAside() {
    start();

    produce("no topic", Body.text("x"), Map.of());

    assertThat(nextInvalid()).contains("no topic");
  }
}
