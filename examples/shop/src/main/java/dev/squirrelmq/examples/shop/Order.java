package dev.squirrelmq.examples.shop;

/** The payload of {@code order.add} and {@code order.del}. */
public record Order(String id, String customer, int total) {}
