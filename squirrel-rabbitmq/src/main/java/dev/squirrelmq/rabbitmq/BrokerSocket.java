package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import javax.net.SocketFactory;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * A socket for the client library, whose streams are {@link InboundFrames} and {@link
 * OutboundFrames}. It speaks TLS itself, because the frames must be seen before encryption.
 */
final class BrokerSocket extends Socket {
  private final @Nullable SSLSocketFactory tls;
  private final int maxBodySize;
  private volatile @Nullable InboundFrames inbound;
  private volatile @Nullable OutboundFrames outbound;

  private BrokerSocket(@Nullable SSLSocketFactory tls, int maxBodySize) {
    this.tls = tls;
    this.maxBodySize = maxBodySize;
  }

  InboundFrames inbound() {
    return requireNonNull(inbound);
  }

  OutboundFrames outbound() {
    return requireNonNull(outbound);
  }

  @Override
  public void connect(SocketAddress address, int timeout) throws IOException {
    super.connect(address, timeout);
    Socket transport = tls == null ? this : secure(tls, (InetSocketAddress) address, timeout);
    inbound = new InboundFrames(transport.getInputStream(), maxBodySize);
    outbound = new OutboundFrames(transport.getOutputStream());
  }

  /** Gives the raw stream while connecting, which is when TLS takes it. */
  @Override
  public InputStream getInputStream() throws IOException {
    InputStream frames = inbound;
    return frames == null ? super.getInputStream() : frames;
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    OutputStream frames = outbound;
    return frames == null ? super.getOutputStream() : frames;
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Closing must never wait for a lock.
  public void close() throws IOException {
    super.close();
    InboundFrames frames = inbound;
    if (frames != null) {
      Spool.discard(frames.takeSpool());
    }
  }

  private Socket secure(SSLSocketFactory factory, InetSocketAddress broker, int timeout)
      throws IOException {
    var secured =
        (SSLSocket) factory.createSocket(this, broker.getHostString(), broker.getPort(), true);
    SSLParameters parameters = secured.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secured.setSSLParameters(parameters);
    setSoTimeout(timeout);
    secured.startHandshake();
    return secured;
  }

  /** Makes the sockets for one connection: one for each address that the client tries. */
  static final class Factory extends SocketFactory {
    private final @Nullable SSLSocketFactory tls;
    private final int maxBodySize;
    private @Nullable BrokerSocket latest;

    Factory(@Nullable SSLSocketFactory tls, int maxBodySize) {
      this.tls = tls;
      this.maxBodySize = maxBodySize;
    }

    BrokerSocket latest() {
      return requireNonNull(latest);
    }

    @Override
    public Socket createSocket() {
      latest = new BrokerSocket(tls, maxBodySize);
      return latest;
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw unconnectedOnly();
    }

    private static UnsupportedOperationException unconnectedOnly() {
      return new UnsupportedOperationException("the client connects its sockets itself");
    }
  }
}
