package dev.squirrelmq;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An app's credentials. For the admin and owners. */
public interface Keys extends Resources<Key.Settings, Key> {
  /** Makes a new token. The old one works until the grace ends; null means an hour. */
  Key rotate(String name, @Nullable Duration grace);

  /** The URI of a broker user for an owner key, confined to the app's virtual host. */
  String amqpCredentials(String name);
}
