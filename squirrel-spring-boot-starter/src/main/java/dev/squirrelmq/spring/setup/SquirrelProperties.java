package dev.squirrelmq.spring.setup;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The starter's settings. Those of a merged node share the prefix, and the node reads them itself.
 *
 * @param enabled Whether to use Squirrel. If false, listeners do not run and every call is refused.
 * @param url Address of a node or its load balancer. Without it, a node runs in the application.
 * @param token Token of a key, or the admin's, for the node at squirrel.url.
 * @param app App that the admin token or a merged node acts in. A key implies its own.
 * @param timeout How long one call to the node at squirrel.url waits for its answer.
 * @param retryFor How long a call is repeated while the node at squirrel.url does not take it.
 * @param mdc MDC keys that travel with a message: * for all, or an empty list for none.
 */
@ConfigurationProperties("squirrel")
public record SquirrelProperties(
    @DefaultValue("true") boolean enabled,
    @Nullable String url,
    @Nullable String token,
    @Nullable String app,
    @DefaultValue("30s") Duration timeout,
    @DefaultValue("30s") Duration retryFor,
    @DefaultValue("*") Set<String> mdc,
    @DefaultValue Listener listener,
    @DefaultValue Outbox outbox,
    @DefaultValue Inbox inbox,
    @DefaultValue Push push) {

  /** The name of the optional {@link InstantSource} bean that due times follow. */
  public static final String CLOCK = "squirrelClock";

  public SquirrelProperties {
    mdc = new LinkedHashSet<>(CommaLists.split(mdc.stream()));
  }

  @Override
  public String toString() {
    return "SquirrelProperties[url=" + url + ", app=" + app + "]";
  }

  /**
   * For all listener methods.
   *
   * @param enabled Whether SquirrelListener methods are subscribed and called.
   * @param shutdownTimeout How long a shutdown waits for listener methods that are running.
   * @param broadcastExpiry How long a broadcast subscription outlives an instance that has died.
   */
  public record Listener(
      @DefaultValue("true") boolean enabled,
      @DefaultValue("20s") Duration shutdownTimeout,
      @DefaultValue("10m") Duration broadcastExpiry) {}

  /**
   * For publishes in a transaction.
   *
   * @param enabled Whether a publish in a transaction is written to the DataSource.
   * @param createTables Whether to create the outbox's table if it is missing.
   */
  public record Outbox(
      @DefaultValue("true") boolean enabled, @DefaultValue("true") boolean createTables) {}

  /**
   * For the marks of handled messages.
   *
   * @param type Where marks are kept. By default in the DataSource, else in Redis, else nowhere.
   * @param createTables Whether to create the inbox's table if it is missing.
   * @param retention How long a mark is kept, unless Squirrel can still deliver its message.
   * @param lease How long the Redis inbox keeps a message for an instance that has died.
   */
  public record Inbox(
      @Nullable Type type,
      @DefaultValue("true") boolean createTables,
      @DefaultValue("14d") Duration retention,
      @DefaultValue("30s") Duration lease) {

    /** Where marks are kept. */
    public enum Type {
      JDBC,
      REDIS,
      NONE
    }
  }

  /**
   * For controllers that receive pushes.
   *
   * @param paths Path patterns, such as /hooks/**, that take only signed pushes.
   * @param subscriptions Push subscriptions whose signatures are accepted. Their secrets are
   *     fetched.
   * @param secrets Signing secrets that are accepted, for subscriptions that the token cannot read.
   */
  public record Push(
      @DefaultValue List<String> paths,
      @DefaultValue List<String> subscriptions,
      @DefaultValue List<String> secrets) {
    public Push {
      paths = CommaLists.split(paths.stream());
      subscriptions = CommaLists.split(subscriptions.stream());
      secrets = CommaLists.split(secrets.stream());
    }

    @Override
    public String toString() {
      return "Push[paths=" + paths + ", subscriptions=" + subscriptions + "]";
    }
  }
}
