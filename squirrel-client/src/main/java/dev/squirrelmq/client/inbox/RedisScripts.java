package dev.squirrelmq.client.inbox;

import java.util.List;

/** Runs scripts on Redis, through whichever client the application has. */
@FunctionalInterface
public interface RedisScripts {
  /** Runs a Lua script, as {@code EVAL} does. Every script returns a string. */
  String run(String script, List<String> keys, List<String> args);
}
