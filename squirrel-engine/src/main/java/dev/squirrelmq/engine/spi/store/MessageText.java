package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.Body;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a message that a search for text looks at. */
public record MessageText(
    Body body,
    Map<String, String> headers,
    @Nullable String tenant,
    @Nullable String orderKey,
    @Nullable String idempotencyKey) {}
