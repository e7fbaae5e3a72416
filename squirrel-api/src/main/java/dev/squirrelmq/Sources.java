package dev.squirrelmq;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An app's sources. For the admin and owners. */
public interface Sources extends Resources<Source.Settings, Source> {
  /**
   * Makes a new path for a webhook source whose path holds its secret. The old path works until the
   * grace ends; null means an hour.
   */
  Source rotate(String name, @Nullable Duration grace);

  /** The masked fields, such as {@code verify.secret}, that these settings would change. */
  List<String> changedSecrets(String name, Source.Settings settings);

  /** Stops a schedule's ticks. Those that fall into the pause are never published. */
  Source pause(String name);

  /** Lets a schedule go on with its next tick after now. */
  Source resume(String name);

  /** Publishes one extra tick of a schedule now, also if it is paused. */
  Published run(String name);
}
