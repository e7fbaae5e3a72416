package dev.squirrelmq.testbed;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Accepts loopback connections on one port, each on a thread of its own. */
final class Listener {
  interface Handler {
    void serve(Socket socket) throws IOException;
  }

  static final ExecutorService THREADS = Executors.newCachedThreadPool(Listener::newThread);

  private final int port = Ports.reserve();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private @Nullable ServerSocket server;
  private CompletableFuture<Void> accepting = CompletableFuture.allOf();

  static Thread newThread(Runnable task) {
    var thread = new Thread(task, "testbed-connection");
    thread.setDaemon(true);
    return thread;
  }

  int port() {
    return port;
  }

  synchronized void open(Handler handler) {
    if (server == null) {
      ServerSocket opened = Unchecked.get(() -> Ports.listen(port));
      server = opened;
      accepting = CompletableFuture.runAsync(() -> accept(opened, handler), THREADS);
    }
  }

  synchronized void close() {
    if (server != null) {
      Unchecked.run(server::close);
      server = null;
      // The system frees the port only once the thread has left accept().
      accepting.join();
    }
    cut();
  }

  void cut() {
    sockets.forEach(socket -> Unchecked.run(socket::close));
  }

  private void accept(ServerSocket from, Handler handler) {
    try {
      while (true) {
        Socket socket = from.accept();
        sockets.add(socket);
        THREADS.execute(() -> serve(socket, handler));
      }
    } catch (IOException closed) {
      // Closing the server socket is how this loop is ended.
    }
  }

  private void serve(Socket socket, Handler handler) {
    try (socket) {
      socket.setTcpNoDelay(true);
      handler.serve(socket);
    } catch (IOException gone) {
      // Tests cut connections and kill their other ends on purpose.
    } finally {
      sockets.remove(socket);
    }
  }
}
