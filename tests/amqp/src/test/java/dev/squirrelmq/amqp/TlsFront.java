package dev.squirrelmq.amqp;

import dev.squirrelmq.testbed.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Ends TLS in front of a loopback port, with a self-signed certificate for the name localhost. */
final class TlsFront implements AutoCloseable {
  static final String PASSWORD = "password";

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerSocket server;

  /** Writes the key store, which serves clients as a trust store too. */
  TlsFront(int backPort, Path keyStore) throws IOException, GeneralSecurityException {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    var command = new ProcessBuilder(keytool, "-genkeypair", "-keystore", keyStore.toString());
    command.command().addAll(List.of("-storepass", PASSWORD, "-keyalg", "EC"));
    command.command().addAll(List.of("-dname", "CN=localhost"));
    ChildProcess.run(command);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    char[] password = PASSWORD.toCharArray();
    keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    server =
        tls.getServerSocketFactory().createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    threads.execute(() -> accept(backPort));
  }

  int port() {
    return server.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdown();
  }

  private void accept(int backPort) {
    try {
      while (true) {
        Socket front = server.accept();
        Socket back = new Socket(InetAddress.getLoopbackAddress(), backPort);
        threads.execute(() -> pump(front, back));
        threads.execute(() -> pump(back, front));
      }
    } catch (IOException expected) {
      // The test is over.
    }
  }

  private static void pump(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException expected) {
      // One side has hung up.
    }
  }
}
