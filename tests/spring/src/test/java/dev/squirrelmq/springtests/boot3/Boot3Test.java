package dev.squirrelmq.springtests.boot3;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.util.ClassUtils;

class Boot3Test {
  @Test
  void theStandaloneTestsRunOnBoot3WithoutNettyOrVertx() {
    assertThat(SpringBootVersion.getVersion()).startsWith("3.5.");
    assertThat(
            List.of(
                "io.netty.channel.Channel",
                "io.vertx.core.Vertx",
                "tools.jackson.databind.ObjectMapper"))
        .noneMatch(name -> ClassUtils.isPresent(name, null));
  }
}
