package dev.squirrelmq.engine.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Target;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectorsTest {
  private static final TargetSettings QUEUE = TargetSettings.queue("q", false);

  @AutoClose private final Connectors connectors = new Connectors();

  @Test
  void eachTargetGoesToTheConnectorOfItsType() {
    connectors.add("first", new Refusing("http", true));
    connectors.add("second", new Refusing("amqp", true));

    assertThatThrownBy(() -> connectors.check("app", QUEUE)).hasMessageContaining("amqp refuses");
    assertThatThrownBy(() -> connectors.check("app", TargetSettings.http("https://a.example")))
        .hasMessageContaining("http refuses");
    assertThat(connectors.mq()).isEqualTo("first,second");
  }

  @Test
  void twoConnectorsForOneTypeAreRefused() {
    connectors.add("rabbitmq", new Refusing("amqp", true));

    assertThatThrownBy(() -> connectors.add("redis", new Refusing("amqp", true)))
        .hasMessage("redis and another connector both serve targets of type amqp");
  }

  @Test
  void aTypeThatNoConnectorServesIsRefused() {
    connectors.add("other", new Refusing("other", true));

    assertThatThrownBy(() -> connectors.validate(QUEUE, true))
        .hasMessageContaining("type amqp needs another broker, and squirrel.mq is other");
  }

  @Test
  void theBrokersAreDownWhileAnyOfThemIs() {
    assertThat(connectors.brokerState()).isEqualTo("embedded");
    connectors.add("first", new Refusing("a", true));
    assertThat(connectors.brokerState()).isEqualTo("up");
    connectors.add("second", new Refusing("b", false));
    assertThat(connectors.brokerState()).isEqualTo("down");
  }

  private record Refusing(String type, boolean connected) implements Connector {
    @Override
    public Set<String> targetTypes() {
      return Set.of(type);
    }

    @Override
    public void check(String app, TargetSettings target) {
      throw new SquirrelException.Invalid(type + " refuses");
    }

    @Override
    public Target open(Endpoint endpoint) {
      return deliveries -> List.of();
    }
  }
}
