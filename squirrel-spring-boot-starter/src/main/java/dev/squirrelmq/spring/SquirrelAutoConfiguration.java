package dev.squirrelmq.spring;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.spring.context.Propagation;
import dev.squirrelmq.spring.listener.Declarations;
import dev.squirrelmq.spring.rabbit.TypeIds;
import dev.squirrelmq.spring.setup.Link;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import dev.squirrelmq.spring.transaction.HeldUntilCommit;
import dev.squirrelmq.spring.transaction.OtherTransactions;
import dev.squirrelmq.spring.transaction.Sender;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/**
 * The {@link Squirrel} bean. A publish takes on its object's type and the thread's context, then
 * goes into the outbox if there is a transaction, and at last to the node.
 */
@AutoConfiguration
public final class SquirrelAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  Squirrel squirrel(
      Propagation propagation,
      ObjectProvider<Outbox> outboxes,
      Sender sender,
      OtherTransactions transactions,
      SquirrelProperties settings) {
    Outbox outbox = outboxes.getIfAvailable();
    return new TypeIds(
        propagation.around(
            outbox == null
                ? new HeldUntilCommit(sender.squirrel(), settings.outbox(), transactions)
                : outbox.squirrel()));
  }

  @Bean
  Propagation squirrelPropagation(
      ObjectProvider<ObservationRegistry> observations,
      ObjectProvider<TenantHolder> tenants,
      SquirrelProperties settings) {
    return new Propagation(
        observations.getIfUnique(() -> ObservationRegistry.NOOP),
        tenants.getIfAvailable(),
        settings.mdc());
  }

  @Bean
  Sender squirrelSender(Link link, ObjectProvider<Declarations> listeners) {
    Declarations declarations = listeners.getIfAvailable();
    return new Sender(
        declarations == null ? link.squirrel() : declarations.before(link.squirrel()));
  }
}
