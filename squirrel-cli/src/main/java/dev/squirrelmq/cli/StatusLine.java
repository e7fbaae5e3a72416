package dev.squirrelmq.cli;

/**
 * A line on standard error that says how far work has come: replaced on a screen, kept in a log.
 */
final class StatusLine {
  private final Terminal terminal;
  private int shown;

  StatusLine(Terminal terminal) {
    this.terminal = terminal;
  }

  /** On a screen, call {@link #clear} before anything else is printed. */
  void show(String text) {
    if (terminal.interactive()) {
      draw(text);
      shown = text.length();
    } else {
      terminal.note(text);
    }
  }

  void clear() {
    if (shown > 0) {
      draw("\r" + " ".repeat(shown) + "\r");
      shown = 0;
    }
  }

  private void draw(String text) {
    terminal.err().print(text);
    terminal.err().flush();
  }
}
