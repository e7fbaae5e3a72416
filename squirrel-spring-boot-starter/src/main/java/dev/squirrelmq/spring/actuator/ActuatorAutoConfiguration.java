package dev.squirrelmq.spring.actuator;

import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.spring.listener.ListenerRegistry;
import dev.squirrelmq.spring.setup.NodeConnection;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator, whose interface differs between Boot 4 and 3, and the outbox's gauges. */
@AutoConfiguration
public final class ActuatorAutoConfiguration {
  private static final String HEALTH_ENABLED = "management.health.squirrel.enabled";

  private ActuatorAutoConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnProperty(name = HEALTH_ENABLED, havingValue = "true", matchIfMissing = true)
  static final class Boot4Health {
    @Bean
    HealthIndicator squirrelHealthIndicator(
        NodeConnection connection,
        ObjectProvider<ListenerRegistry> listeners,
        ObjectProvider<Outbox> outbox) {
      HealthCheck check = new HealthCheck(connection, listeners, outbox);
      return () -> {
        HealthCheck.Result result = check.run();
        return Health.status(result.status()).withDetails(result.details()).build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
  @ConditionalOnProperty(name = HEALTH_ENABLED, havingValue = "true", matchIfMissing = true)
  static final class Boot3Health {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator squirrelHealthIndicator(
        NodeConnection connection,
        ObjectProvider<ListenerRegistry> listeners,
        ObjectProvider<Outbox> outbox) {
      HealthCheck check = new HealthCheck(connection, listeners, outbox);
      return () -> {
        HealthCheck.Result result = check.run();
        return org.springframework.boot.actuate.health.Health.status(result.status())
            .withDetails(result.details())
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static final class Meters {
    @Bean
    MeterBinder squirrelOutboxMeters(ObjectProvider<Outbox> outbox) {
      return new OutboxMeters(outbox);
    }
  }
}
