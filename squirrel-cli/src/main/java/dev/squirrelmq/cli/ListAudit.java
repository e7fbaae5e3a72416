package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.json.Json;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Show who changed what, newest first.")
final class ListAudit extends ClientCommand {
  private static final int SHOWN_LENGTH = 60;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "app, key, subscription, source or message.")
  private AuditEntry.@Nullable Kind kind;

  @Option(names = "--name", paramLabel = "NAME", description = "The name of what was changed.")
  private @Nullable String name;

  @Option(
      names = "--actor",
      paramLabel = "ACTOR",
      description = "A key, a person, admin or _squirrel.")
  private @Nullable String actor;

  @Option(names = "--from", paramLabel = "TIME", description = "Changed at or after.")
  private @Nullable Instant from;

  @Option(names = "--to", paramLabel = "TIME", description = "Changed before.")
  private @Nullable Instant to;

  @Option(names = "--limit", paramLabel = "N", description = "At most this many; 100 by default.")
  private int limit = Paging.FIRST.limit();

  @Override
  void run() {
    AuditQuery query = new AuditQuery(kind, name, actor, from, to);
    show(
        paging -> squirrel().audit(query, paging),
        limit,
        new TextTable<AuditEntry>()
            .column("AT", AuditEntry::at)
            .column("ACTOR", AuditEntry::actor)
            .column("ACTION", AuditEntry::action)
            .column("KIND", AuditEntry::kind)
            .column("NAME", AuditEntry::name)
            .column("CHANGES", ListAudit::changes));
  }

  /** A creation and a deletion list every setting, which only --json has room for. */
  private static List<String> changes(AuditEntry entry) {
    if (entry.action().equals("create")
        || (entry.action().equals("delete") && !entry.changes().containsKey("reason"))) {
      return List.of();
    }
    return entry.changes().entrySet().stream()
        .map(field -> field.getKey() + ": " + text(field.getValue()))
        .toList();
  }

  private static String text(AuditEntry.Change change) {
    return (change.from() == null ? "" : shortened(change.from()) + " -> ")
        + shortened(change.to());
  }

  private static String shortened(@Nullable Object value) {
    String json = value == null ? "null" : new String(Json.write(value), UTF_8);
    return json.codePointCount(0, json.length()) <= SHOWN_LENGTH
        ? json
        : json.substring(0, json.offsetByCodePoints(0, SHOWN_LENGTH)) + "...";
  }
}
