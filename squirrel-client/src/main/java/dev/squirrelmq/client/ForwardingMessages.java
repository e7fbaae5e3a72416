package dev.squirrelmq.client;

import dev.squirrelmq.Body;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Trace;

/** Passes every call on, so that a subclass overrides only the calls that it changes. */
public abstract class ForwardingMessages implements Messages {
  private final Messages next;

  protected ForwardingMessages(Messages next) {
    this.next = next;
  }

  @Override
  public Trace trace(MessageRef message) {
    return next.trace(message);
  }

  @Override
  public Body body(MessageRef message) {
    return next.body(message);
  }

  @Override
  public Page<Trace> list(MessageQuery query, Paging paging) {
    return next.list(query, paging);
  }

  @Override
  public Page<Trace> listByDueTime(MessageQuery query, Paging paging) {
    return next.listByDueTime(query, paging);
  }

  @Override
  public Trace cancel(MessageRef message) {
    return next.cancel(message);
  }

  @Override
  public Trace reschedule(MessageRef message, Due due) {
    return next.reschedule(message, due);
  }

  @Override
  public long erase(Erasure erasure) {
    return next.erase(erasure);
  }
}
