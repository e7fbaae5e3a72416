package dev.squirrelmq.cli.demo;

/** A step of the demo did not have the expected result. */
public final class DemoFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  DemoFailure(String message) {
    super(message);
  }
}
