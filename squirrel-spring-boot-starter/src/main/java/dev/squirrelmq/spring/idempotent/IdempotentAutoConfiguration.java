package dev.squirrelmq.spring.idempotent;

import dev.squirrelmq.spring.inbox.Inbox;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Turns {@link Idempotent} on. */
@AutoConfiguration
public final class IdempotentAutoConfiguration {
  private IdempotentAutoConfiguration() {}

  @Bean
  static IdempotentMethods squirrelIdempotentMethods(
      ObjectProvider<Inbox> inbox, ObjectProvider<IncomingMessage.Transport> transports) {
    return new IdempotentMethods(inbox, transports);
  }
}
