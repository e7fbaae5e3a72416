package dev.squirrelmq.engine.expression;

import dev.squirrelmq.engine.spi.store.WholeMessage;

/** What a pipeline makes of a message. */
public sealed interface Verdict {
  /** Whether the reader must not learn of the message. */
  boolean hides();

  /** The message as its reader gets it. */
  record Passed(WholeMessage message) implements Verdict {
    @Override
    public boolean hides() {
      return false;
    }
  }

  /** A filter is false. */
  record Filtered() implements Verdict {
    @Override
    public boolean hides() {
      return true;
    }
  }

  /**
   * An expression failed.
   *
   * @param error quotes nothing that the key's expressions may hide
   * @param hides true if the key's filter failed, because it has then not let the message through
   */
  record Failed(String error, boolean hides) implements Verdict {}
}
