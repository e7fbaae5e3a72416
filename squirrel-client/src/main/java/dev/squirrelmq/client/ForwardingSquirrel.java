package dev.squirrelmq.client;

import dev.squirrelmq.Apps;
import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Expressions;
import dev.squirrelmq.History;
import dev.squirrelmq.HistoryQuery;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Keys;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Overview;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Published;
import dev.squirrelmq.Sources;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Subscriptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A {@link Squirrel} that hands every call to another, as a base for decorators. Every way to
 * publish ends in {@link #publishAllAsync}.
 */
public abstract class ForwardingSquirrel implements Squirrel {
  private final Squirrel delegate;

  protected ForwardingSquirrel(Squirrel delegate) {
    this.delegate = delegate;
  }

  @Override
  public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
    return delegate.publishAllAsync(envelopes);
  }

  @Override
  public Messages messages() {
    return delegate.messages();
  }

  @Override
  public Subscriptions subscriptions() {
    return delegate.subscriptions();
  }

  @Override
  public Inlet inlet(String subscription) {
    return delegate.inlet(subscription);
  }

  @Override
  public Keys keys() {
    return delegate.keys();
  }

  @Override
  public Apps apps() {
    return delegate.apps();
  }

  @Override
  public Sources sources() {
    return delegate.sources();
  }

  @Override
  public Expressions expressions() {
    return delegate.expressions();
  }

  @Override
  public Identity identity() {
    return delegate.identity();
  }

  @Override
  public Overview overview() {
    return delegate.overview();
  }

  @Override
  public History history(HistoryQuery query) {
    return delegate.history(query);
  }

  @Override
  public Page<AuditEntry> audit(AuditQuery query, Paging paging) {
    return delegate.audit(query, paging);
  }

  @Override
  public PayloadCodec codec() {
    return delegate.codec();
  }
}
