package dev.squirrelmq.engine.admin;

import static dev.squirrelmq.TargetSettings.MASK;

import dev.squirrelmq.Source;
import java.util.LinkedHashMap;
import java.util.Map;

/** Masks what a source puts into its messages, for a viewer that may see no body or header. */
final class SourceContent {
  private SourceContent() {}

  static Source mask(Source source) {
    return new Source(
        source.name(),
        mask(source.settings()),
        source.version(),
        source.path(),
        source.lastRefusal(),
        source.paused(),
        source.next());
  }

  private static Source.Settings mask(Source.Settings settings) {
    Map<String, String> headers = new LinkedHashMap<>(settings.headers());
    headers.replaceAll((name, value) -> MASK);
    if (settings instanceof Source.Schedule schedule) {
      return new Source.Schedule(
          schedule.cron(),
          schedule.zone(),
          schedule.topic(),
          null,
          schedule.data() == null && schedule.body() == null ? null : MASK,
          schedule.missed(),
          schedule.tenant(),
          headers);
    }
    return settings.withHeaders(headers);
  }
}
