package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.PackageVersion;

/**
 * The parser's settings that came with Jackson 2.15. A node always has them, since it brings its
 * own Jackson. A client may run on an older one, and reads only what a node has written.
 */
final class ParserLimits {
  private static final boolean AVAILABLE = PackageVersion.VERSION.getMinorVersion() >= 15;

  private ParserLimits() {}

  static JsonFactoryBuilder set(JsonFactoryBuilder parsers, int longestString) {
    parsers.disable(JsonFactory.Feature.INTERN_FIELD_NAMES);
    if (!AVAILABLE) {
      return parsers;
    }
    return parsers
        .disable(JsonFactory.Feature.CHARSET_DETECTION)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(Json.NESTING)
                .maxNumberLength(longestString)
                .maxStringLength(longestString)
                .build());
  }

  static boolean caused(JsonProcessingException failure) {
    return AVAILABLE && failure instanceof StreamConstraintsException;
  }
}
