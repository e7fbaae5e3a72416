package dev.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.test.AutoConfigureSquirrel;
import dev.squirrelmq.test.SquirrelProbe;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.annotation.Transactional;

@SpringBootTest(properties = {"shop.rabbitmq=false", "management.health.squirrel.enabled=false"})
@AutoConfigureSquirrel
class ShopTest {
  @Autowired Shop shop;
  @Autowired SquirrelProbe probe;

  @Test
  @Transactional
  void theProbeSeesAPublishOfTheTestsTransaction() {
    shop.place(false);

    assertThat(probe.assertPublished("order.add", Order.class).customer()).isEqualTo("张三");
  }

  @Test
  void aSwitchIsHonoured(@Autowired ApplicationContext context) {
    assertThat(context.containsBean("squirrelHealthIndicator")).isFalse();
  }
}
