package dev.squirrelmq.cli;

import dev.squirrelmq.server.GivenSetting;
import dev.squirrelmq.server.ServiceLinks;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads settings from YAML or properties, such as a Spring Boot application's own file. */
final class SettingsFile {
  private static final Pattern LIST =
      Pattern.compile("(?i)squirrel\\.(mq|kafka\\.bootstrap[._-]?servers)");

  private final Path file;
  private final Variables variables;
  private final List<GivenSetting> settings = new ArrayList<>();

  private SettingsFile(Path file, Map<String, String> environment) {
    this.file = file;
    Map<String, String> values = new HashMap<>(environment);
    values.entrySet().removeIf(it -> ServiceLinks.posesAsPort(it.getKey(), it.getValue()));
    this.variables = new Variables(values::get);
  }

  static List<GivenSetting> read(Path file, Map<String, String> environment) {
    SettingsFile reader = new SettingsFile(file, environment);
    String text = TextFiles.read(file);
    if (file.toString().toLowerCase(Locale.ROOT).endsWith(".properties")) {
      reader.properties(text);
    } else {
      Yaml.compose(file.toString(), text).ifPresent(root -> reader.yaml("", 1, root));
    }
    List<GivenSetting> settings = reader.settings;
    // A file without any Squirrel setting is probably a mistake, so its keys are checked strictly.
    return settings.stream().allMatch(GivenSetting::shared)
        ? settings.stream()
            .map(it -> new GivenSetting(it.key(), it.value(), it.origin(), false))
            .toList()
        : settings;
  }

  private void properties(String text) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw CommandFailure.badInput(file + ": " + e.getMessage() + " Write a backslash as \\\\.");
    }
    for (String key : new TreeSet<>(properties.stringPropertyNames())) {
      String value = properties.getProperty(key);
      if (isOurs(key) && value.strip().matches("([\"']).*\\1")) {
        throw CommandFailure.badInput(
            file
                + ": "
                + key
                + " is in quotes, which a properties file takes for part of the value");
      }
      add(key, value, file.toString());
    }
  }

  /** A value is taken as it is written: the password 0123 is no number. */
  private void yaml(String key, int line, Node node) {
    String place = file + ":" + line;
    if (node.isRecursive()) {
      throw CommandFailure.badInput(place + ": " + key + " holds itself");
    } else if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        String name = Yaml.name(file.toString(), entry);
        yaml(
            key.isEmpty() ? name : key + "." + name,
            Yaml.line(entry.getKeyNode()),
            entry.getValueNode());
      }
    } else if (key.isEmpty()) {
      throw CommandFailure.badInput(
          place
              + ": expected YAML lines such as `squirrel.port: 7420`;"
              + " a file of key=value lines needs a name that ends in .properties");
    } else if (node instanceof ScalarNode scalar) {
      if (!Yaml.isNull(scalar)) {
        add(key, scalar.getValue(), place);
      }
    } else if (LIST.matcher(key).matches()
        && node instanceof SequenceNode list
        && list.getValue().stream().allMatch(ScalarNode.class::isInstance)) {
      add(
          key,
          list.getValue().stream()
              .map(item -> ((ScalarNode) item).getValue())
              .collect(Collectors.joining(",")),
          place);
    } else if (isOurs(key)) {
      throw CommandFailure.badInput(place + ": " + key + " must be one value, not a list");
    }
  }

  private void add(String key, String value, String place) {
    String origin = place + ": " + key;
    if (!isOurs(key)) {
      settings.add(new GivenSetting(key, value, origin, true));
    } else if (settings.stream().anyMatch(earlier -> earlier.is(key))) {
      throw CommandFailure.badInput(origin + " is given twice");
    } else {
      settings.add(new GivenSetting(key, variables.expand(origin, value), origin, false));
    }
  }

  private static boolean isOurs(String key) {
    return key.matches("(?i)squirrel[._-].*");
  }
}
