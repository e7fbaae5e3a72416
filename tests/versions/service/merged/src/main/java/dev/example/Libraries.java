package dev.example;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells which versions the application runs on, and which the node does. */
@RestController
class Libraries {
  @GetMapping("/libraries/application")
  Map<String, String> ofTheApplication() throws Exception {
    return seenBy(getClass().getClassLoader());
  }

  /** Asks the class of one of the node's running event loops. */
  @GetMapping("/libraries/node")
  Map<String, String> ofTheNode() throws Exception {
    Thread loop =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("vert.x-eventloop"))
            .findFirst()
            .orElseThrow();
    return seenBy(loop.getClass().getClassLoader());
  }

  @GetMapping("/libraries/application/sqlite")
  String sqlite() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
      return connection.getMetaData().getDatabaseProductVersion();
    }
  }

  private static Map<String, String> seenBy(ClassLoader loader) throws Exception {
    Map<?, ?> netty =
        (Map<?, ?>)
            loader
                .loadClass("io.netty.util.Version")
                .getMethod("identify", ClassLoader.class)
                .invoke(null, loader);
    Object handler = netty.get("netty-handler");
    return Map.of(
        "netty-handler",
        (String) handler.getClass().getMethod("artifactVersion").invoke(handler),
        "vertx-core",
        text(loader, "META-INF/vertx/vertx-version.txt"),
        "amqp-client",
        (String)
            loader
                .loadClass("com.rabbitmq.client.impl.ClientVersion")
                .getField("VERSION")
                .get(null));
  }

  private static String text(ClassLoader loader, String resource) throws IOException {
    try (InputStream content = loader.getResourceAsStream(resource)) {
      return new String(content.readAllBytes(), StandardCharsets.UTF_8).strip();
    }
  }
}
