package dev.squirrelmq.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Duration;
import java.util.function.BiConsumer;

/** Endpoints for pushes. Each method opens one and returns its URL. */
public final class Receivers {
  private static final byte[] OK = "HTTP/1.1 204 No Content\r\n\r\n".getBytes(ISO_8859_1);

  private Receivers() {}

  /** Answers at once, and records each message in the ledger's first lane. */
  public static String prompt(Wire wire, Ledger ledger) {
    return prompt(wire, ledger, 0);
  }

  public static String prompt(Wire wire, Ledger ledger, int lane) {
    return open(
        wire,
        (link, push) -> {
          ledger.arrive(lane, push.body());
          link.send(OK);
        });
  }

  /** Holds each push for a time, and then closes the connection without a reply. */
  public static String hanging(Wire wire, Duration time) {
    return open(wire, (link, push) -> wire.later(time, link::hangUp));
  }

  private static String open(Wire wire, BiConsumer<Link, Frame> onPush) {
    return wire.listen(
        () ->
            new Link() {
              @Override
              void received(Frame push) {
                onPush.accept(this, push);
              }

              @Override
              void broke(Throwable cause) {
                // A sender may drop its connections. If that loses a message, the ledger tells.
              }
            });
  }
}
