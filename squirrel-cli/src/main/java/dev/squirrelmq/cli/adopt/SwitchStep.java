package dev.squirrelmq.cli.adopt;

/** One change, which the user sees before it is made. It can be repeated. */
public record SwitchStep(String description, Runnable action) {}
