package dev.squirrelmq.engine.spi.connector;

import java.util.Map;
import java.util.Set;

/**
 * How a message came in from a broker, for a target that can send it on in the same form. The
 * engine cannot edit the form, so the target must apply the two changes.
 *
 * @param addedHeaders headers that the message has got since, such as a dead-letter copy's. They
 *     replace those of the same name in any letter case
 * @param withheldHeaders the names of headers that this receiver must not get, in any letter case
 */
public record Original(
    WireForm form, Map<String, String> addedHeaders, Set<String> withheldHeaders) {}
