package dev.squirrelmq.spring.autoconfigure;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.spring.TenantHolder;
import dev.squirrelmq.spring.context.ContextPropagation;
import dev.squirrelmq.spring.listener.SubscriptionDeclarer;
import dev.squirrelmq.spring.rabbit.TypeIds;
import dev.squirrelmq.spring.setup.NodeConnection;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import dev.squirrelmq.spring.transaction.DirectSquirrel;
import dev.squirrelmq.spring.transaction.HeldUntilCommit;
import dev.squirrelmq.spring.transaction.OtherTransactions;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/**
 * The {@link Squirrel} bean. A publish first gets headers for its payload's type and the thread's
 * context. It then goes into the outbox if there is a transaction, and otherwise straight to the
 * node.
 */
@AutoConfiguration
public final class SquirrelAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  Squirrel squirrel(
      ContextPropagation propagation,
      ObjectProvider<Outbox> outboxes,
      DirectSquirrel sender,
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
  ContextPropagation squirrelPropagation(
      ObjectProvider<ObservationRegistry> observations,
      ObjectProvider<TenantHolder> tenants,
      SquirrelProperties settings) {
    return new ContextPropagation(
        observations.getIfUnique(() -> ObservationRegistry.NOOP),
        tenants.getIfAvailable(),
        settings.mdc());
  }

  @Bean
  DirectSquirrel squirrelSender(
      NodeConnection connection, ObjectProvider<SubscriptionDeclarer> listeners) {
    SubscriptionDeclarer declarations = listeners.getIfAvailable();
    return new DirectSquirrel(
        declarations == null ? connection.squirrel() : declarations.before(connection.squirrel()));
  }
}
