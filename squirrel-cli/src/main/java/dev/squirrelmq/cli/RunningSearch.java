package dev.squirrelmq.cli;

import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Prints a search's matches as they come, and how far back it has looked. Ctrl-C stops it. */
final class RunningSearch {
  private final ClientCommand command;
  private final Terminal terminal;
  private final TextTable<Trace> table;
  private final List<Trace> found = new ArrayList<>();
  private final StatusLine status;
  private String reach = "an undisclosed time";

  RunningSearch(ClientCommand command, TextTable<Trace> table) {
    this.command = command;
    this.terminal = command.terminal();
    this.table = table;
    this.status = new StatusLine(terminal);
  }

  /** With --json, the matches are one array, which is printed at the end or at the stop. */
  void show(MessageQuery query, int limit) {
    Rules.range("--limit", limit, 1, 1_000_000);
    CompletableFuture<Void> stop = terminal.stopRequest();
    Page<Trace> page = new Page<>(List.of(), null);
    do {
      Paging paging = new Paging(Math.min(limit - found.size(), Limits.PAGE), page.next());
      page = command.squirrel().messages().list(query, paging);
      status.clear();
      add(page.items());
      if (page.searchedTo() != null) {
        reach = DisplayText.of(page.searchedTo());
      }
      if (page.next() != null && found.size() < limit) {
        status.show(
            "Searched back to " + reach + ", and found " + found.size() + ". Ctrl-C stops.");
      }
    } while (page.next() != null
        && found.size() < limit
        && !stop.isDone()
        && !terminal.outputClosed());
    status.clear();
    if (command.json()) {
      command.show(found, table);
    }
    if (page.next() != null) {
      terminal.note(
          found.size() < limit
              ? "Stopped after searching back to " + reach + "."
              : "These are the first "
                  + limit
                  + ", back to "
                  + reach
                  + "; a larger --limit shows any more.");
    } else if (found.isEmpty() && !command.json()) {
      terminal.note("There are none.");
    }
  }

  private void add(List<Trace> items) {
    if (!command.json()) {
      int headings = found.isEmpty() ? 0 : 1;
      table.lines(items).stream().skip(headings).forEach(terminal::print);
    }
    found.addAll(items);
  }
}
