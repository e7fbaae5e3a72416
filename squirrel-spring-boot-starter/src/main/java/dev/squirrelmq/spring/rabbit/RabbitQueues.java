package dev.squirrelmq.spring.rabbit;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.squirrelmq.App;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.spring.listener.BrokerQueues;
import dev.squirrelmq.spring.setup.NodeConnection;
import dev.squirrelmq.spring.setup.SetupException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The listeners' one connection to RabbitMQ. It is opened when needed, and again after a loss. */
final class RabbitQueues implements BrokerQueues, AutoCloseable {
  private static final String LOCAL_BROKER = "amqp://guest:guest@localhost:5672";
  private static final Pattern URL =
      Pattern.compile(
          "(?<head>amqp(?<tls>s)?://(?:[^/]*@)?)(?<hosts>[^/?@]+)(?<tail>.*)",
          Pattern.CASE_INSENSITIVE);

  /** What stands between two hosts when each is written as a whole URL. */
  private static final Pattern SEAM =
      Pattern.compile(
          "(?:(?<![:/])/[^,@/]*)?\\s*,\\s*amqps?://(?:[^/]*@)?", Pattern.CASE_INSENSITIVE);

  private static final int TIMEOUT_MILLIS = 5000;

  private final ConnectionFactory factory;
  private final List<Address> hosts;
  private final NodeConnection node;
  private @Nullable Connection connection;

  private RabbitQueues(ConnectionFactory factory, List<Address> hosts, NodeConnection node) {
    this.factory = factory;
    this.hosts = hosts;
    this.node = node;
  }

  static BrokerQueues at(@Nullable String setting, NodeConnection node) {
    String text = setting == null || setting.isBlank() ? LOCAL_BROKER : setting.strip();
    Matcher url = URL.matcher(SEAM.matcher(text).replaceAll(","));
    ConnectionFactory factory = new ConnectionFactory();
    factory.setAutomaticRecoveryEnabled(false);
    factory.setConnectionTimeout(TIMEOUT_MILLIS);
    factory.setThreadFactory(DaemonThreads.named("squirrel-rabbitmq"));
    try {
      if (url.matches()) {
        if (url.group("tls") != null) {
          factory.useSslProtocol(SSLContext.getDefault());
          factory.enableHostnameVerification();
        }
        // A lone slash is what people write for the default virtual host.
        factory.setUri(
            url.group("head") + "host" + url.group("tail").replaceFirst("^/(?=\\?|$)", ""));
        return new RabbitQueues(factory, List.of(Address.parseAddresses(url.group("hosts"))), node);
      }
    } catch (URISyntaxException
        | GeneralSecurityException
        | IllegalArgumentException quotesThePassword) {
      // Refused below, without the cause.
    }
    throw new SetupException(
        "squirrel.rabbitmq.url cannot be read.",
        "Write it as amqp://USER:PASSWORD@HOST:PORT/VHOST, with amqps for TLS and commas between several hosts.");
  }

  @Override
  public Feed open(String queue, Inlet receipts, int credit) {
    return new QueueFeed(new ListenerQueueConsumer(this, queue, credit), receipts);
  }

  synchronized Channel newChannel() throws IOException, TimeoutException {
    if (connection == null || !connection.isOpen()) {
      String app = node.withoutRetries().identity().app();
      if (!app.equals(App.DEFAULT)) {
        factory.setVirtualHost("squirrel." + app);
      }
      connection = factory.newConnection(hosts, "squirrel-listeners");
    }
    return connection.createChannel();
  }

  @Override
  public synchronized void close() {
    if (connection != null) {
      connection.abort(TIMEOUT_MILLIS);
    }
  }
}
