package dev.squirrelmq.rabbitmq;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a message that has come in, before the broker gets its acknowledgement.
 *
 * @param orderKey jobs with the same one are done one after the other
 * @param bytes how much memory or disk it holds until it is done
 * @param attempt is repeated until it completes normally
 */
record InboundJob(
    @Nullable String orderKey, long bytes, Supplier<CompletableFuture<Void>> attempt) {}
