package dev.squirrelmq.transactions;

import java.util.regex.Pattern;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Hides each auto-configuration but Squirrel's, the basic ones, and those in test.features. */
public final class OnlyNamedFeatures implements AutoConfigurationImportFilter, EnvironmentAware {
  private static final String ALWAYS =
      "squirrelmq|\\.(Aop|Transaction|ConfigurationProperties|PropertyPlaceholder)AutoConf";

  private Pattern shown;

  @Override
  public void setEnvironment(Environment environment) {
    shown = Pattern.compile(ALWAYS + "|" + environment.getProperty("test.features", "^$"));
  }

  @Override
  public boolean[] match(String[] classes, AutoConfigurationMetadata metadata) {
    boolean[] matches = new boolean[classes.length];
    for (int i = 0; i < classes.length; i++) {
      matches[i] =
          classes[i] == null
              || !classes[i].endsWith("AutoConfiguration")
              || shown.matcher(classes[i]).find();
    }
    return matches;
  }
}
