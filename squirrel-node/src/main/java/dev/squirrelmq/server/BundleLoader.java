package dev.squirrelmq.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs an embedded node on the libraries in {@code squirrel-bundle}, so that the application does
 * not choose their versions and keeps its own.
 *
 * <p>Each library lies unpacked in a folder of that jar, where no other class loader looks. Unlike
 * relocation, this keeps the class names that native code and users' settings refer to.
 */
final class BundleLoader extends ClassLoader {
  private static final String BUNDLE = "META-INF/squirrel/libraries/";

  /** Has a line for each folder of each library, such as {@code netty-common-jar/io/netty/util}. */
  private static final String INDEX = "META-INF/squirrel/libraries.list";

  private static final String SERVICES = "META-INF/services/";
  private static final String GOOGLE = "com/google/";

  /** Squirrel's classes that use the libraries. They are loaded again, to link with the bundle. */
  private static final Pattern NODE_CLASSES =
      Pattern.compile("dev\\.squirrelmq\\.(server|store|cel|cron|push|rabbitmq|http|json)\\..*");

  /** The application calls the node through these classes, so they are loaded only once. */
  private static final Pattern SHARED_CLASSES =
      Pattern.compile("dev\\.squirrelmq\\.server\\.(Node|NodeFactory|StartupException)(\\$.*)?");

  /**
   * The cron module and its copy of Spring have a loader of their own. The node's loader is the
   * context loader of threads that also run the application's code, where Spring looks for its
   * classes and must find the application's.
   */
  private static final String CRON_CLASSES = "dev.squirrelmq.cron.";

  private static final String CRON_LIBRARIES = "spring-";

  static {
    registerAsParallelCapable();
  }

  private static @Nullable NodeFactory factory;

  private final Map<String, List<String>> librariesByFolder = new HashMap<>();
  private final Set<String> namespaces = new HashSet<>();

  /** Null in the cron module's loader itself. */
  private final @Nullable BundleLoader cronLoader;

  private BundleLoader(
      ClassLoader application, List<String> index, @Nullable BundleLoader cronLoader) {
    super("squirrel", application);
    this.cronLoader = cronLoader;
    for (String line : index) {
      String[] parts = line.split("/", 2);
      String folder = parts.length == 1 ? "" : parts[1] + "/";
      librariesByFolder.computeIfAbsent(folder, unused -> new ArrayList<>()).add(parts[0]);
      namespaces.add(namespace(folder));
    }
    namespaces.removeIf(namespace -> namespace.isEmpty() || namespace.startsWith("META-INF"));
  }

  /** All nodes of a JVM share one loader, and with it one copy of SQLite's native library. */
  static synchronized NodeFactory factory() {
    if (factory == null) {
      try {
        factory =
            Class.forName("dev.squirrelmq.server.WiredNodeFactory", true, loader())
                .asSubclass(NodeFactory.class)
                .getConstructor()
                .newInstance();
      } catch (ReflectiveOperationException e) {
        throw new StartupException("the node's classes cannot be loaded: " + e, e);
      }
    }
    return factory;
  }

  /**
   * In squirrel.jar there is no application, and no bundle: the libraries are on the class path.
   */
  private static ClassLoader loader() {
    ClassLoader own = BundleLoader.class.getClassLoader();
    URL index = own.getResource(INDEX);
    if (index == null) {
      return own;
    }
    List<String> lines = new String(read(index), UTF_8).lines().toList();
    List<String> ofCron = lines.stream().filter(line -> line.startsWith(CRON_LIBRARIES)).toList();
    List<String> others = lines.stream().filter(line -> !line.startsWith(CRON_LIBRARIES)).toList();
    return new BundleLoader(own, others, new BundleLoader(own, ofCron, null));
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (cronLoader != null && name.startsWith(CRON_CLASSES)) {
      return cronLoader.loadClass(name);
    }
    String file = name.replace('.', '/') + ".class";
    boolean ofTheNode =
        NODE_CLASSES.matcher(name).matches() && !SHARED_CLASSES.matcher(name).matches();
    if (!ofTheNode && !namespaces.contains(namespace(file))) {
      return getParent().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      // Do not ask the application for a class that the bundle lacks. Netty would otherwise load
      // the application's epoll transport, which may have another version.
      URL found = getResource(file);
      if (found == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] code = read(found);
      return defineClass(name, code, 0, code.length, BundleLoader.class.getProtectionDomain());
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    List<URL> bundled = bundled(name);
    if (!bundled.isEmpty()) {
      return bundled.get(0);
    }
    return belongsToALibrary(name) ? null : getParent().getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    List<URL> bundled = bundled(name);
    return !bundled.isEmpty() || belongsToALibrary(name)
        ? Collections.enumeration(bundled)
        : getParent().getResources(name);
  }

  private List<URL> bundled(String name) {
    String folder = name.substring(0, name.lastIndexOf('/') + 1);
    return librariesByFolder.getOrDefault(folder, List.of()).stream()
        .map(library -> getParent().getResource(BUNDLE + library + "/" + name))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Whether this is a file in a library's packages, or the list of providers of its service. */
  private boolean belongsToALibrary(String name) {
    String path =
        name.startsWith(SERVICES) ? name.substring(SERVICES.length()).replace('.', '/') : name;
    return namespaces.contains(namespace(path));
  }

  /**
   * The first two folders of a path, such as {@code io/netty}; empty if it has fewer. Under {@code
   * com/google} it is three, since a driver may need the application's Cloud SQL connector.
   */
  private static String namespace(String path) {
    int end = path.indexOf('/', path.startsWith(GOOGLE) ? GOOGLE.length() : path.indexOf('/') + 1);
    return end < 0 ? "" : path.substring(0, end);
  }

  private static byte[] read(URL file) {
    try (InputStream content = file.openStream()) {
      return content.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
