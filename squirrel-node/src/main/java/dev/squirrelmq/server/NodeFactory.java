package dev.squirrelmq.server;

import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.engine.spi.connector.Connector;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The calls that cross from an application into the node's class loader. It is public only because
 * two class loaders use it; applications use {@link Node}.
 */
public interface NodeFactory {
  List<String> settingKeys();

  Node start(Map<String, String> settings, boolean sharedSettings, Options options);

  /** What a {@link Node.Builder} has been given. */
  record Options(
      InstantSource clock,
      boolean http,
      PayloadCodec codec,
      @Nullable MeterRegistry meters,
      UnaryOperator<Connector> pusher) {}
}
