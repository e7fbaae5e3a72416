package dev.squirrelmq.springtests;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ConfigurableApplicationContext;

/** A test class whose tests share one application. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class OneApplication implements Running {
  private ConfigurableApplicationContext context;

  protected abstract Application describe();

  @BeforeAll
  void start() {
    context = describe().start();
  }

  @AfterAll
  protected void stop() {
    if (context != null) {
      context.close();
    }
  }

  @Override
  public ConfigurableApplicationContext context() {
    return context;
  }
}
