package dev.squirrelmq.spring.setup;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.json.JsonCodec;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.json.JsonMapper;

/**
 * The settings, the payload codec, and the connection to a standalone node or the disabled
 * connection.
 */
@AutoConfiguration(
    beforeName = "dev.squirrelmq.spring.autoconfigure.SquirrelAutoConfiguration",
    afterName = "org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration")
@EnableConfigurationProperties(SquirrelProperties.class)
public final class SetupAutoConfiguration {
  @Bean
  @Conditional(OnUrl.class)
  @ConditionalOnProperty(name = "squirrel.enabled", matchIfMissing = true)
  RemoteConnection squirrelLink(SquirrelProperties settings, PayloadCodec codec) {
    return RemoteConnection.of(settings, codec);
  }

  @Bean
  @ConditionalOnMissingBean
  PayloadCodec squirrelJackson2Codec(ObjectProvider<ObjectMapper> mappers) {
    ObjectMapper mapper = mappers.getIfUnique();
    return mapper == null ? new JsonCodec() : new JsonCodec(mapper);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty(name = "squirrel.enabled", havingValue = "false")
  static final class Disabled {
    @Bean
    NodeConnection squirrelDisabledLink(PayloadCodec codec) {
      return DisabledConnection.of(codec);
    }

    /** Refuses at the call, before anything could hold a publish back for a commit. */
    @Bean
    @ConditionalOnMissingBean
    Squirrel squirrel(NodeConnection connection) {
      return connection.squirrel();
    }
  }

  /** Nested, so that it comes first: an application with both mappers uses Jackson 3. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(JsonMapper.class)
  static final class Jackson3 {
    @Bean
    @ConditionalOnBean(JsonMapper.class)
    @ConditionalOnMissingBean
    PayloadCodec squirrelJackson3Codec(JsonMapper mapper) {
      return new Jackson3Codec(mapper);
    }
  }
}
