package dev.squirrelmq.engine.spi.store;

import org.jspecify.annotations.Nullable;

/**
 * The part of an app that changes as it works.
 *
 * @param lastId the highest id given out in it; the next is higher, so ids follow commit order
 * @param idLead the most that an id's time was ever ahead of the clock
 * @param fanOut null unless a wide fan-out is unfinished
 */
public record AppState(
    long id,
    long configVersion,
    long lastId,
    long idLead,
    long published,
    long scheduled,
    @Nullable FanOut fanOut) {}
