package dev.squirrelmq.spring.merged;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class NodeSettingsTest {
  @Test
  void listsAndKafkasPropertiesAreReadFromFilesAndVariables() {
    var environment = new StandardEnvironment();
    String variables = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(
            variables,
            new SystemEnvironmentPropertySource(
                variables, Map.of("SQUIRREL_KAFKA_PROPERTIES_SASL_MECHANISM", "PLAIN")));
    environment
        .getPropertySources()
        .addLast(
            new MapPropertySource(
                "file",
                Map.of(
                    "squirrel.mq[0]", "rabbitmq",
                    "squirrel.mq[1]", "kafka",
                    "squirrel.kafka.bootstrapServers", "a:1,b:2",
                    "squirrel.kafka.properties.security.protocol", "SASL_SSL",
                    "squirrel.kafka.properties[linger.ms]", 5)));

    assertThat(NodeSettings.from(environment))
        .isEqualTo(
            Map.of(
                "squirrel.mq", "rabbitmq,kafka",
                "squirrel.kafka.bootstrap-servers", "a:1,b:2",
                "squirrel.kafka.properties.sasl.mechanism", "PLAIN",
                "squirrel.kafka.properties.security.protocol", "SASL_SSL",
                "squirrel.kafka.properties.linger.ms", "5"));
  }
}
