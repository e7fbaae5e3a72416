package dev.squirrelmq.test;

import dev.squirrelmq.App;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import java.util.Map;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;

/** Starts a node for a context. All instances are equal, so tests can share a cached context. */
record TestNodeCustomizer() implements ContextCustomizer {
  private static final String NODE = "squirrelTestNode";

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    DefaultListableBeanFactory beans = (DefaultListableBeanFactory) context.getBeanFactory();
    TestNode node = TestNode.start();
    beans.registerSingleton(NODE, node);
    // Registered first, so closed last.
    beans.registerDisposableBean(NODE, node::close);
    beans.registerSingleton(SquirrelProperties.CLOCK, node.clock());

    Map<String, Object> settings =
        Map.of(
            "squirrel.enabled",
            "true",
            "squirrel.url",
            node.url(),
            "squirrel.token",
            node.adminToken(),
            "squirrel.app",
            App.DEFAULT,
            "squirrel.mq",
            "embedded");
    context.getEnvironment().getPropertySources().addFirst(new MapPropertySource(NODE, settings));

    UncommittedCalls uncommitted = new UncommittedCalls(beans);
    beans.addBeanPostProcessor(
        new BeanPostProcessor() {
          @Override
          public Object postProcessAfterInitialization(Object bean, String name) {
            return name.equals("squirrel") && bean instanceof Squirrel squirrel
                ? uncommitted.watch(squirrel)
                : bean;
          }
        });
    SquirrelProbe probe = new SquirrelProbe(node, beans, uncommitted);
    beans.registerSingleton(SquirrelProbe.BEAN, probe);
    // Send pending cancels before the clock jumps, or the cancelled message could be routed.
    node.clock().beforeJump(probe::flush);
  }
}
