package dev.squirrelmq.server;

import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.engine.Engine;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.json.JsonCodec;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A running Squirrel. Inside an application it runs on libraries of its own, whichever versions of
 * them the application has.
 */
public interface Node extends AutoCloseable {
  /**
   * Starts to describe a node.
   *
   * @param settings by keys such as {@code squirrel.data-dir}
   */
  static Builder builder(Map<String, String> settings) {
    return new Builder(settings);
  }

  /** Every key that a node takes, those of the brokers on the class path included. */
  static List<String> settingKeys() {
    return BundleLoader.factory().settingKeys();
  }

  /** The admin's view of the app {@code default}. */
  Squirrel squirrel();

  Engine engine();

  /** Where this machine reaches the HTTP API, without a final slash. */
  String url();

  String adminToken();

  /** Refuses new publishes, finishes what is in flight, hands over, and frees everything. */
  @Override
  void close();

  /** Options that are Java objects, and so cannot be given as settings. */
  final class Builder {
    private final Map<String, String> settings;
    private boolean sharedSettings;
    private InstantSource clock = InstantSource.system();
    private boolean http = true;
    private PayloadCodec codec = new JsonCodec();
    private @Nullable MeterRegistry meters;
    private UnaryOperator<Connector> pusher = UnaryOperator.identity();

    Builder(Map<String, String> settings) {
      this.settings = new LinkedHashMap<>(settings);
    }

    /**
     * Says that other programs' settings may stand among the node's. An unknown key is then only
     * logged, unless it looks like a misspelt one.
     */
    public Builder sharedSettings() {
      this.sharedSettings = true;
      return this;
    }

    /** The clock of a SQLite store; the system's by default. */
    public Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    /** Whether to open the HTTP API and the console; true by default. */
    public Builder http(boolean http) {
      this.http = http;
      return this;
    }

    /** What turns payloads into bodies; JSON by default. */
    public Builder codec(PayloadCodec codec) {
      this.codec = codec;
      return this;
    }

    /** A registry that gets the engine's meters, beside the one behind {@code /metrics}. */
    public Builder meters(MeterRegistry meters) {
      this.meters = meters;
      return this;
    }

    /** Wraps the HTTP client that sends pushes, for example to resolve service names. */
    public Builder pusher(UnaryOperator<Connector> pusher) {
      this.pusher = pusher;
      return this;
    }

    /**
     * Returns once the node is ready.
     *
     * @throws StartupException if a setting is unknown or wrong, or the node cannot start; nothing
     *     stays open then
     */
    public Node start() {
      return BundleLoader.factory().start(settings, sharedSettings, options());
    }

    NodeFactory.Options options() {
      return new NodeFactory.Options(clock, http, codec, meters, pusher);
    }
  }
}
