package dev.squirrelmq.spring.merged;

import dev.squirrelmq.server.Node;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Reads a node's settings from the application's environment. */
final class NodeSettings {
  private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("squirrel");
  private static final Set<String> OF_THE_STARTER =
      Stream.of(SquirrelProperties.class.getRecordComponents())
          .map(RecordComponent::getName)
          .map(name -> name.toLowerCase(Locale.ROOT))
          .collect(Collectors.toUnmodifiableSet());

  private NodeSettings() {}

  static Map<String, String> from(Environment environment) {
    Binder binder = Binder.get(environment);
    Map<String, String> given = new LinkedHashMap<>();
    Stream.concat(Node.settingKeys().stream(), writtenKeys(environment))
        .forEach(key -> binder.bind(key, String.class).ifBound(value -> given.put(key, value)));
    return given;
  }

  /**
   * The keys in files and arguments, so that the node can refuse a misspelt one. Variables stay
   * out: their names do not tell a dot from a hyphen.
   */
  private static Stream<String> writtenKeys(Environment environment) {
    List<ConfigurationPropertyName> names = new ArrayList<>();
    for (var source : ConfigurationPropertySources.get(environment)) {
      if (source instanceof IterableConfigurationPropertySource listed
          && !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource)) {
        listed.forEach(names::add);
      }
    }
    return names.stream()
        .filter(PREFIX::isAncestorOf)
        .filter(
            name ->
                !OF_THE_STARTER.contains(
                    name.getElement(1, ConfigurationPropertyName.Form.UNIFORM)))
        .map(ConfigurationPropertyName::toString);
  }
}
