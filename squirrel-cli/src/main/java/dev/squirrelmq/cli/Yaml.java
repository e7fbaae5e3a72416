package dev.squirrelmq.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.json.Json;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** YAML 1.2, of which JSON is a part, with the line of everything that is read. */
final class Yaml {
  private static final int MOST_ALIASES = 10_000;
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)(^ *|:)\\u00a0");
  private static final Pattern SLASH_COMMENT = Pattern.compile("(?m)(^|\\s)// ");

  private Yaml() {}

  /** Empty if the text holds comments at most. */
  static Optional<Node> compose(String file, String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(TextFiles.LARGEST)
            .setMaxAliasesForCollections(MOST_ALIASES)
            .build();
    try {
      // JSON may be indented with tabs, which YAML forbids; its strings never hold one.
      return new Compose(settings)
          .composeString(text.stripLeading().startsWith("{") ? text.replace('\t', ' ') : text)
          .filter(root -> !isNull(root));
    } catch (MarkedYamlEngineException e) {
      // The exception's own message quotes the line, which may hold a secret.
      String context =
          e.getContext() == null || e.getContext().isEmpty() ? "" : e.getContext() + ": ";
      String problem = context + e.getProblem();
      throw CommandFailure.badInput(
          file + ":" + line(e.getProblemMark()) + ": " + problem + hint(problem, text));
    } catch (YamlEngineException e) {
      throw CommandFailure.badInput(file + ": " + e.getMessage());
    }
  }

  static String write(JsonNode tree) {
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .setSplitLines(false)
            .build();
    return new Dump(settings).dumpToString(Json.mapper().convertValue(tree, Object.class));
  }

  static int line(Node node) {
    return line(node.getStartMark());
  }

  static boolean isNull(Node node) {
    return node.getTag().equals(Tag.NULL);
  }

  static String name(String file, NodeTuple entry) {
    if (entry.getKeyNode() instanceof ScalarNode name) {
      return name.getValue();
    }
    throw CommandFailure.badInput(file + ":" + line(entry.getKeyNode()) + ": expected a name");
  }

  /** Explains common mistakes for which the parser's own message is misleading. */
  private static String hint(String problem, String text) {
    if (problem.contains("alias")) {
      return "; quote a value that starts with *";
    }
    if (problem.contains("'`'") && text.contains("```")) {
      return "; remove the ``` lines of Markdown";
    }
    if (problem.contains("flow") && text.contains("${")) {
      return "; inside { } or [ ], quote a value that holds ${";
    }
    if (NO_BREAK_SPACE.matcher(text).find()) {
      return "; the file has a no-break space where a plain one belongs";
    }
    return SLASH_COMMENT.matcher(text).find() ? "; a comment starts with #, not //" : "";
  }

  private static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }
}
