package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Envelope;
import java.util.Map;

/**
 * A message from a broker, with more than an envelope can hold.
 *
 * @param headers what push, pull and the trace show, in place of the envelope's headers. Names may
 *     be any text, and neither names nor values hold a NUL. If they are too many or too long, the
 *     engine shortens the longest values and leaves out the last headers
 */
public record Inbound(Envelope envelope, Map<String, String> headers, WireForm form) {}
