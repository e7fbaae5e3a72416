package dev.squirrelmq;

/** A resource after a put, and whether the put created it. */
public record Saved<T>(T resource, boolean created) {}
