package dev.squirrelmq.cli;

import dev.squirrelmq.Rules;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A value in a YAML or JSON file, with the line of its name. */
record YamlValue(String file, int line, Node node, Variables variables) {
  /** Bounds the expansion of aliases, which can make a small file endless. */
  private static final int MOST_VALUES = 10_000;

  private static final int DEEPEST = 40;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

  /** The fields in which a variable gives a number or a boolean. A password 1234 stays text. */
  private static final Pattern NOT_TEXT =
      Pattern.compile(
          "(?!.*\\b(headers|data)\\.)(.*\\.)?(max|max(?!Delay)[A-Z]\\w*|concurrency|multiplier"
              + "|ratePerSecond|status|receipts|passive|privateTargets|bodies)");

  CommandFailure failure(String problem) {
    return CommandFailure.badInput(place() + ": " + problem);
  }

  String place() {
    return file + ":" + line;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  /** The entries of a mapping; none for a missing value. */
  Map<String, YamlValue> entries(String what) {
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        String name = Yaml.name(file, entry);
        YamlValue value =
            new YamlValue(file, Yaml.line(entry.getKeyNode()), entry.getValueNode(), variables);
        if (entries.put(name, value) != null) {
          throw value.failure(Rules.quote(name) + " is given twice");
        }
      }
    } else if (!Yaml.isNull(node)) {
      throw failure(what + " must hold entries of the form name: value");
    }
    return entries;
  }

  List<YamlValue> items() {
    return ((SequenceNode) node)
        .getValue().stream()
            .map(item -> new YamlValue(file, Yaml.line(item), item, variables))
            .toList();
  }

  /**
   * As maps, lists and scalars.
   *
   * @param places gets where each value stands, by a path such as {@code target.url}
   */
  @Nullable Object plain(String path, int depth, Map<String, YamlValue> places) {
    places.put(path, this);
    if (depth > DEEPEST || places.size() > MOST_VALUES) {
      throw failure("more is nested here than any setting can hold");
    }
    if (node instanceof ScalarNode scalar) {
      return scalar(path, scalar);
    }
    if (isList()) {
      List<@Nullable Object> list = new ArrayList<>();
      items()
          .forEach(item -> list.add(item.plain(path + "[" + list.size() + "]", depth + 1, places)));
      return list;
    }
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    entries(path)
        .forEach((name, value) -> map.put(name, value.plain(path + "." + name, depth + 1, places)));
    return map;
  }

  private @Nullable Object scalar(String path, ScalarNode scalar) {
    String text = scalar.getValue();
    Tag tag = scalar.getTag();
    if (tag.equals(Tag.BOOL)) {
      return Boolean.valueOf(text);
    }
    boolean number = tag.equals(Tag.INT) || tag.equals(Tag.FLOAT);
    if (number && NUMBER.matcher(text).matches()) {
      return new BigDecimal(text);
    }
    if (Yaml.isNull(scalar)) {
      return null;
    }
    String expanded = variables.expand(place() + ": " + path, text);
    boolean typed = Variables.isReference(text) && NOT_TEXT.matcher(path).matches();
    if (typed && expanded.matches("true|false")) {
      return Boolean.valueOf(expanded);
    }
    return typed && NUMBER.matcher(expanded).matches() ? new BigDecimal(expanded) : expanded;
  }
}
