package dev.squirrelmq.springtests.guide;

/** The guide's payload. */
record Order(long id, String customer, int amount) {}
