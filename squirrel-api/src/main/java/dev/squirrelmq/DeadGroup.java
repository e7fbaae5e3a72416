package dev.squirrelmq;

/** A subscription's dead letters that share their reason and last error. */
public record DeadGroup(DeadReason deadReason, String error, long count) {}
