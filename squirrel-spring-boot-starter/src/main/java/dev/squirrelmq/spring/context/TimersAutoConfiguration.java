package dev.squirrelmq.spring.context;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.util.function.SingletonSupplier;

/** Gives Spring Boot 2.7, whose Micrometer knows no observations, the starter's timers. */
@AutoConfiguration
@ConditionalOnClass(MeterRegistry.class)
@ConditionalOnMissingClass("io.micrometer.core.instrument.observation.MeterObservationHandler")
public final class TimersAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  ObservationRegistry squirrelObservations(ObjectProvider<MeterRegistry> meters) {
    ObservationRegistry observations = ObservationRegistry.create();
    // Looked up at its first use, since making the registry may need beans that publish.
    ObservationTimers timers =
        new ObservationTimers(
            SingletonSupplier.of(() -> meters.getIfUnique(CompositeMeterRegistry::new)));
    observations.observationConfig().observationHandler(timers);
    return observations;
  }
}
