package dev.squirrelmq.server;

import dev.squirrelmq.engine.spi.connector.ConnectorProvider;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds brokers on the class path, and in the jars that {@code squirrel.plugins} names. */
final class Plugins {
  private Plugins() {}

  /** By name, in the order of their names. */
  static Map<String, ConnectorProvider> brokers(@Nullable GivenSetting plugins) {
    Map<String, ConnectorProvider> brokers = new TreeMap<>();
    ClassLoader own = Plugins.class.getClassLoader();
    ClassLoader loader = plugins == null ? own : new URLClassLoader(jars(plugins), own);
    try {
      for (ConnectorProvider broker : ServiceLoader.load(ConnectorProvider.class, loader)) {
        brokers.put(broker.name(), broker);
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new StartupException("a broker plug-in cannot be loaded: " + e, e);
    }
    return brokers;
  }

  private static URL[] jars(GivenSetting plugins) {
    Path place = SettingValues.path(plugins);
    try {
      if (Files.isRegularFile(place)) {
        return new URL[] {place.toUri().toURL()};
      }
      List<URL> jars = new ArrayList<>();
      try (DirectoryStream<Path> files = Files.newDirectoryStream(place, "*.jar")) {
        for (Path file : files) {
          jars.add(file.toUri().toURL());
        }
      }
      return jars.toArray(URL[]::new);
    } catch (IOException e) {
      throw plugins.broken("must be a jar or a folder of jars: " + FileErrors.reason(e));
    }
  }
}
