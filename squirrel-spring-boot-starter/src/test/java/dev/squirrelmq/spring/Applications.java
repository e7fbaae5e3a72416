package dev.squirrelmq.spring;

import java.nio.file.Path;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.util.ClassUtils;

/** Contexts with the auto-configurations that the starter registers, and no others. */
final class Applications {
  static final String OLD_ACTUATOR = "org.springframework.boot.actuate";

  private Applications() {}

  static ApplicationContextRunner bare() {
    Class<?>[] registered =
        ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(name -> name.startsWith("dev.squirrelmq."))
            .map(name -> ClassUtils.resolveClassName(name, null))
            .toArray(Class<?>[]::new);
    // The module compiles against the health API of two Boot versions, and an application has one.
    return new ApplicationContextRunner()
        .withClassLoader(new FilteredClassLoader(OLD_ACTUATOR))
        .withConfiguration(AutoConfigurations.of(registered));
  }

  static ApplicationContextRunner merged(Path folder) {
    return bare().withPropertyValues("squirrel.data-dir=" + folder);
  }

  static ApplicationContextRunner withDatabase(ApplicationContextRunner runner) {
    DataSource database =
        new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    return runner
        .withBean(DataSource.class, () -> database)
        .withBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(database));
  }
}
