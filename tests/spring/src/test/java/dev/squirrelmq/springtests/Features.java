package dev.squirrelmq.springtests;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/**
 * Hides the auto-configuration of each feature that an application has not named in {@code
 * test.features}, as if its starter were not on the class path. It works alike on both Boots.
 */
public final class Features implements AutoConfigurationImportFilter, EnvironmentAware {
  private static final Map<String, String> CLASSES =
      Map.of(
          "jdbc", "jdbc|\\.sql\\.",
          "jpa", "jpa|hibernate",
          "redis", "redis",
          "rabbit", "amqp|rabbit",
          "flyway", "flyway",
          "cloud", "\\.cloud\\.",
          "actuator", "actuate|micrometer|\\.health\\.");

  private List<Pattern> hidden = List.of();

  @Override
  public void setEnvironment(Environment environment) {
    List<String> wanted = List.of(environment.getProperty("test.features", "").split(",", -1));
    hidden =
        CLASSES.keySet().stream()
            .filter(feature -> !wanted.contains(feature))
            .map(
                feature ->
                    Pattern.compile("^org\\.springframework.*(" + CLASSES.get(feature) + ")"))
            .toList();
  }

  @Override
  public boolean[] match(String[] classes, AutoConfigurationMetadata metadata) {
    boolean[] shown = new boolean[classes.length];
    for (int i = 0; i < classes.length; i++) {
      String name = classes[i];
      shown[i] = name == null || hidden.stream().noneMatch(pattern -> pattern.matcher(name).find());
    }
    return shown;
  }
}
