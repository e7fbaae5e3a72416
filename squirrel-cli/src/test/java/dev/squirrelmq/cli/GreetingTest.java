package dev.squirrelmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GreetingTest {
  @Test
  void aGivenTokenIsNotPrintedButWhatToExportIs(@TempDir Path folder) {
    String token = "sixteen-letters!";
    Shell.Run serve =
        Shell.BARE.start("serve", "--port", 0, "--data-dir", folder, "--admin-token", token);

    serve.awaitText("curl");

    assertThat(serve.stop()).isZero();
    assertThat(serve.out())
        .containsSubsequence("export SQUIRREL_ADMIN_TOKEN=", "Bearer $SQUIRREL_ADMIN_TOKEN")
        .doesNotContain(token);
  }
}
