package dev.squirrelmq.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;

/** One operation of /openapi.json. */
record Operation(String method, String path, JsonNode definition) {
  static List<Operation> all(JsonNode document) {
    List<Operation> all = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
      for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
        all.add(
            new Operation(
                method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue()));
      }
    }
    return all;
  }

  String id() {
    return definition.get("operationId").asText();
  }

  /** The path with a value for its variables. */
  String pathTo(String subject) {
    return path.replaceAll("\\{\\w+}", Matcher.quoteReplacement(subject));
  }

  /** The names of its parameters in the query or in the headers. */
  List<String> parameters(String place) {
    return definition
        .path("parameters")
        .valueStream()
        .filter(parameter -> parameter.get("in").asText().equals(place))
        .map(parameter -> parameter.get("name").asText())
        .toList();
  }

  @Override
  public String toString() {
    return method + " " + path;
  }
}
