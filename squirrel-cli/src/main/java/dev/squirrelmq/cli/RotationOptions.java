package dev.squirrelmq.cli;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Keeps a second rotation from ending, unasked, the secret that the first rotation still allows.
 */
final class RotationOptions {
  @Option(
      names = "--force",
      description = "Also within the last rotation's grace, which then ends.")
  private boolean force;

  /** A grace of zero ends every earlier secret on purpose. */
  void check(@Nullable Instant graceUntil, @Nullable Duration grace) {
    if (graceUntil != null && !force && !Duration.ZERO.equals(grace)) {
      throw new CommandFailure(
          ExitCode.FAILED,
          "the secret from before the last rotation works until "
              + DisplayText.of(graceUntil)
              + ", and another rotation would end it now; wait, or give --force");
    }
  }
}
