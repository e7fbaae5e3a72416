package dev.squirrelmq.cli;

import dev.squirrelmq.SquirrelException;

/** Why a command failed, for scripts. Success is 0. */
enum ExitCode {
  FAILED(1),
  BAD_INPUT(2),
  NOT_PERMITTED(3),
  NOT_FOUND(4),
  CONFLICT(5),
  TRY_LATER(6),
  DIFFERS(7);

  private final int number;

  ExitCode(int number) {
    this.number = number;
  }

  static ExitCode of(SquirrelException refusal) {
    return switch (refusal.status()) {
      case 401, 403 -> NOT_PERMITTED;
      case 404 -> NOT_FOUND;
      case 409, 412 -> CONFLICT;
      default -> refusal.retryAfter() != null ? TRY_LATER : BAD_INPUT;
    };
  }

  int number() {
    return number;
  }
}
