package dev.squirrelmq.springtests.boot3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.springtests.Application;
import dev.squirrelmq.springtests.RefusedStartTest;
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

  @Test
  void mergedModeSaysThatItNeedsBoot4() {
    assertThat(RefusedStartTest.refusalOf(Application.of().merged()))
        .contains("needs Spring Boot 4", "squirrel.url");
  }
}
