package dev.squirrelmq.cli;

import java.time.Duration;

/** A progress bar on standard error: redrawn on a screen, and a line now and then in a log. */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final Duration REDRAW = Duration.ofMillis(100);
  private static final Duration NEXT_LINE = Duration.ofSeconds(5);

  private final Terminal terminal;
  private final String unit;
  private long drawnAt = System.nanoTime();
  private String bar = "";

  Progress(Terminal terminal, String unit) {
    this.terminal = terminal;
    this.unit = unit;
  }

  void update(long done, long total) {
    int percent = total == 0 ? 100 : (int) Math.min(100, done * 100 / total);
    int filled = percent * WIDTH / 100;
    bar =
        "[%s%s] %3d%%  %d/%d %s"
            .formatted("#".repeat(filled), " ".repeat(WIDTH - filled), percent, done, total, unit);
    if (System.nanoTime() - drawnAt > (terminal.interactive() ? REDRAW : NEXT_LINE).toNanos()) {
      draw(terminal.interactive() ? "\r" : "\n");
    }
  }

  @Override
  public void close() {
    if (!bar.isEmpty()) {
      draw("\n");
    }
  }

  private void draw(String ending) {
    terminal.err().print(bar + ending);
    terminal.err().flush();
    drawnAt = System.nanoTime();
  }
}
