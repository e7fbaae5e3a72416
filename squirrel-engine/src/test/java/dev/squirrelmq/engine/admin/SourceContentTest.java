package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Source;
import dev.squirrelmq.TargetSettings;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class SourceContentTest {
  @Test
  void aWebhooksRefusalIsMaskedUnlessItIsAboutTheSignature() {
    assertThat(shown(400, "invalid", "contentType \"ada\" is too long"))
        .isEqualTo(TargetSettings.MASK);
    assertThat(shown(401, "unauthenticated", "no signature")).isEqualTo("no signature");
  }

  private static String shown(int status, String code, String detail) {
    Source.Settings settings = new Source.Webhook("t", null, null, null, null, null, null, null);
    Source.Refusal refusal = new Source.Refusal(Instant.EPOCH, status, code, detail);
    Source source = new Source("hook", settings, "1", null, refusal, null, null, null);
    return requireNonNull(SourceContent.mask(source).lastRefusal()).detail();
  }
}
