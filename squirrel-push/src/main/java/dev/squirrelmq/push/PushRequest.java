package dev.squirrelmq.push;

import io.vertx.core.MultiMap;
import java.nio.ByteBuffer;

/**
 * A POST that is ready to be sent.
 *
 * @param needsReplyBody whether the body of a 2xx reply decides the outcome
 */
record PushRequest(String path, MultiMap headers, ByteBuffer body, boolean needsReplyBody) {}
