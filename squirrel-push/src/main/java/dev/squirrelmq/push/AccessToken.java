package dev.squirrelmq.push;

import java.time.Duration;

/** What a token server has granted. */
record AccessToken(String value, Duration lifetime) {
  @Override
  public String toString() {
    return "AccessToken[lifetime=" + lifetime + "]";
  }
}
