package dev.squirrelmq.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.test.Shop.Order;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** The settings are those of production, which the annotation must replace. */
@SpringBootTest(
    classes = Shop.class,
    properties = {
      "squirrel.url=http://squirrel.invalid",
      "squirrel.app=shop",
      "squirrel.mq=rabbitmq"
    })
@AutoConfigureSquirrel
class AutoConfigureSquirrelTest {
  private static final Duration HOUR = Duration.ofHours(1);

  @Autowired Shop shop;
  @Autowired Squirrel squirrel;
  @Autowired SquirrelProbe probe;
  @Autowired TestClock clock;
  @Autowired TransactionTemplate transaction;

  @BeforeEach
  void forgetEarlierTests() {
    shop.handled().clear();
  }

  /** What must hold whether or not the test has a transaction. */
  abstract class Assertions {
    @Test
    void aPublishIsSeenWithItsPayloadAndTenantAndReachesTheListener() {
      try (var scope = SquirrelContext.withTenant("租户")) {
        shop.place("7");
      }

      assertThat(probe.assertPublished("order.add", Order.class)).isEqualTo(new Order("7"));
      assertThat(probe.assertPublished("order.add").tenant()).isEqualTo("租户");
      probe.assertNotPublished("order.del");
      assertThatThrownBy(probe::assertNothingPublished).hasMessageContaining("order.add");
      assertThatThrownBy(() -> probe.assertNotPublished("order.add"))
          .isInstanceOf(AssertionError.class);

      probe.awaitListener("credit");
      assertThat(shop.handled()).containsExactly("7@租户");
      assertThat(probe.published())
          .extracting(Envelope::topic)
          .containsExactly("order.add", "credit.add");
    }

    @Test
    void aServiceThatFailsHasPublishedNothing() {
      assertThatThrownBy(() -> shop.place("sold out")).hasMessage("sold out");

      probe.assertNothingPublished();
      assertThatThrownBy(() -> probe.within(Duration.ZERO).assertPublished("order.add"))
          .hasMessageStartingWith("Nothing was published to order.add");
      assertThatThrownBy(() -> probe.awaitListener("credit"))
          .hasMessageStartingWith("credit got no message");
    }

    @Test
    void anInnerTransactionCountsByItsOwnFate() {
      assertThatThrownBy(() -> shop.placeAlone("sold out")).hasMessage("sold out");
      assertThatThrownBy(() -> shop.placeNested("sold out")).hasMessage("sold out");
      shop.placeAlone("alone");
      shop.placeNested("nested");

      assertThat(probe.published()).filteredOn(sent -> sent.topic().equals("order.add")).hasSize(2);
      probe.awaitListener("credit");
      assertThat(shop.handled()).containsExactlyInAnyOrder("alone", "nested");
    }

    @Test
    void theClockDeliversWhatIsNeitherCancelledNorPutOff() {
      shop.placeLater("due");
      String cancelled = shop.placeLater("cancelled");
      String moved = shop.placeLater("moved");
      assertThat(probe.assertPublished("order.add").deliverAt()).isAfter(clock.instant());
      squirrel.messages().cancel(cancelled);
      squirrel.messages().reschedule(moved, Duration.ofDays(300));

      clock.advance(HOUR);

      probe.awaitListener("credit");
      assertThat(shop.handled()).containsExactly("due");
    }

    @Test
    void whatTheTestSendsIsHandledAndIsNotTheApplications() {
      probe.send("price.change", "tea");

      probe.awaitListener("cache");
      assertThat(shop.handled()).containsExactly("tea");
      probe.assertNothingPublished();
    }

    @Test
    void whatAListenerIsAboutToPublishIsNotMissed() {
      probe.send("order.add", new Order("7"));

      assertThatThrownBy(probe::assertNothingPublished).hasMessageContaining("credit.add");
    }

    @Test
    void aListenersFailureIsReportedWithItsError() {
      probe.send("order.add", new Order("hopeless"));

      assertThatThrownBy(() -> probe.awaitListener("credit"))
          .hasMessageContainingAll("gave up", "no such customer");
    }
  }

  @Nested
  class WithoutATransaction extends Assertions {
    @Test
    void aParkedPublishIsNamedAsTheReason() {
      transaction.execute(status -> squirrel.publish("nobody", "x", m -> m.mandatory(true)));

      probe.assertNothingPublished();
      assertThatThrownBy(() -> probe.within(Duration.ZERO).assertPublished("nobody"))
          .hasMessageContainingAll("Parked", "unroutable");
    }

    @Test
    void aListenerThatAwaitsItsRetryHasNotFinished() {
      probe.send("order.add", new Order("failing"));

      probe.within(Duration.ZERO);
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> probe.awaitListener("credit"))
                      .hasMessageContainingAll("did not finish", "the account is locked"));
    }
  }

  @Nested
  @Transactional
  class InATransaction extends Assertions {
    @Test
    void aTestThatCommitsAfterAllSendsNothingTwice() {
      shop.place("7");
      probe.awaitListener("credit");

      TestTransaction.flagForCommit();
      TestTransaction.end();

      probe.awaitListener("credit");
      assertThat(shop.handled()).containsExactly("7");
    }
  }
}
