package dev.squirrelmq.springtests;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Cleanup;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.NodeProcess;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.DefaultResourceLoader;

/** Describes and starts a Spring Boot application that has the starter. */
public final class Application {
  private static NodeProcess sharedNode;

  private final SpringApplicationBuilder builder =
      new SpringApplicationBuilder(Base.class)
          .web(WebApplicationType.NONE)
          .registerShutdownHook(false);
  private final Map<String, Object> properties = new HashMap<>();
  private final Set<String> features = new HashSet<>();

  private Application() {}

  public static Application of(Class<?>... beans) {
    Application application = new Application();
    application.builder.sources(beans);
    return application;
  }

  /** A node in another process, on which each test makes an app of its own. */
  public static synchronized NodeProcess node() {
    if (sharedNode == null) {
      sharedNode = NodeProcess.builder().start();
    }
    return sharedNode;
  }

  /** The token of a new app's owner. */
  public static String newOwner(NodeProcess node) {
    Api.Reply key =
        node.newApp().put("/v1/keys/service", Api.json("{role: 'owner', privateTargets: true}"));
    return key.expect(201).json().get("token").asText();
  }

  public static Database h2() {
    return new Database(
        "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=60000", "sa", "");
  }

  public Application set(String key, Object value) {
    properties.put(key, value);
    return this;
  }

  /** See {@link Features}. */
  public Application with(String... more) {
    features.addAll(List.of(more));
    return this;
  }

  public Application standalone() {
    return standalone(node().url(), newOwner(node()));
  }

  public Application standalone(String url, String token) {
    return set("squirrel.url", url).set("squirrel.token", token);
  }

  public Application merged() {
    return set("squirrel.data-dir", Cleanup.temporaryFolder("merged").toString());
  }

  public Application web() {
    builder.web(WebApplicationType.SERVLET);
    return this;
  }

  public Application jdbc(Database database) {
    builder.sources(Ledger.class);
    return with("jdbc")
        .set("spring.datasource.url", database.url())
        .set("spring.datasource.username", database.user())
        .set("spring.datasource.password", database.password());
  }

  public Application jpa(Database database) {
    return jdbc(database).with("jpa");
  }

  /** Replaces the environment variables that it sees. */
  public Application variables(Map<String, Object> variables) {
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    var environment = new StandardEnvironment();
    environment
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
    builder.environment(environment);
    return this;
  }

  public Application classLoader(ClassLoader loader) {
    builder.resourceLoader(new DefaultResourceLoader(loader));
    return this;
  }

  public ConfigurableApplicationContext start() {
    return builder
        .properties(properties)
        .properties("test.features=" + String.join(",", features))
        .run();
  }

  @EnableAutoConfiguration
  @Import(Calls.class)
  static class Base {}
}
