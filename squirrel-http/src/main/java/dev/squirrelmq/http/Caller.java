package dev.squirrelmq.http;

import org.jspecify.annotations.Nullable;

/** Whose share of memory and threads a request uses: a token, and for the admin's, an app. */
record Caller(String token, @Nullable String app) {
  @Override
  public String toString() {
    return "Caller";
  }
}
