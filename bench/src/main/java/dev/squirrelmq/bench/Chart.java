package dev.squirrelmq.bench;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/** A bar chart of the rates, as SVG. */
final class Chart {
  private static final List<Figure> BARS =
      List.of(
          Figure.WRAPPER_USUAL,
          Figure.WRAPPER_TUNED,
          Figure.AMQP_OUT,
          Figure.AMQP_IN,
          Figure.PUSH_POSTGRES,
          Figure.RELAY_POSTGRES,
          Figure.PUSH_MYSQL,
          Figure.RELAY_MYSQL,
          Figure.PUSH_SQLITE,
          Figure.RELAY_SQLITE,
          Figure.FAN_OUT,
          Figure.PULL,
          Figure.RABBITMQ,
          Figure.BLOCKING_JAVA,
          Figure.BLOCKING_ROCKETMQ,
          Figure.BLOCKING_KAFKA,
          Figure.BATCHES_JAVA,
          Figure.BATCHES_ROCKETMQ,
          Figure.BATCHES_KAFKA,
          Figure.DUE_AT_ONCE,
          Figure.DB_SCHEDULER);
  private static final int TOP = 64;
  private static final int ROW = 28;
  private static final int LONGEST_BAR = 400;

  private Chart() {}

  static boolean hasEveryBar(Map<Figure, Double> figures) {
    return figures.keySet().containsAll(BARS);
  }

  static String of(Map<Figure, Double> figures) {
    double highest = BARS.stream().mapToDouble(figures::get).max().orElseThrow();
    var bars = new StringBuilder();
    for (int i = 0; i < BARS.size(); i++) {
      Figure figure = BARS.get(i);
      double rate = requireNonNull(figures.get(figure));
      long length = Math.max(1, Math.round(LONGEST_BAR * rate / highest));
      bars.append(
          """
            <g transform="translate(360 %d)">
              <text x="-10" y="14" text-anchor="end">%s</text>
              <rect width="%d" height="19" rx="2" fill="%s"/>
              <text x="%d" y="14">%s</text>
            </g>
          """
              .formatted(
                  TOP + i * ROW,
                  figure.label,
                  length,
                  figure.trial.isYardstick() ? "#9aa3ad" : "#c2571a",
                  length + 8,
                  figure.format(rate)));
    }
    return """
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 850 %d" role="img"
      font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">
      <title>Deliveries a second: Squirrel and its yardsticks</title>
      <rect width="100%%" height="100%%" fill="#fff"/>
      <text x="20" y="28" font-size="16" font-weight="600">Deliveries a second, 1 KB messages</text>
      <text x="20" y="47" fill="#59636e">Squirrel in orange, its yardsticks in grey</text>
    %s</svg>
    """
        .formatted(TOP + BARS.size() * ROW + 12, bars);
  }
}
