package dev.squirrelmq.rabbitmq;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a message that has come in, before the broker gets its acknowledgement.
 *
 * @param orderKey jobs with the same one are done one after the other
 * @param barrier whether it waits for all jobs before it
 * @param bytes how much memory or disk it holds until it is done
 * @param attempt is repeated until it completes normally
 */
record InboundJob(
    @Nullable String orderKey,
    boolean barrier,
    long bytes,
    Supplier<CompletableFuture<Void>> attempt) {
  /** A job that waits for no other. */
  InboundJob(long bytes, Supplier<CompletableFuture<Void>> attempt) {
    this(null, false, bytes, attempt);
  }
}
