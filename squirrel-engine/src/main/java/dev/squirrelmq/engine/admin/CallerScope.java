package dev.squirrelmq.engine.admin;

import dev.squirrelmq.Futures;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.AuditLog;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.expression.Evaluator;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.WriteJob;
import dev.squirrelmq.engine.tx.Writer;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Reads and changes the store for one caller, and blocks meanwhile. Each call checks the caller's
 * rights anew.
 */
public record CallerScope(
    Store store, Catalog catalog, Writer writer, Evaluator evaluator, Caller caller) {
  /** The caller's rights, with every change that any node has made so far. */
  public Access access() {
    try {
      return Access.of(catalog.current(caller.app()), caller);
    } catch (StoreException e) {
      throw e.refusal();
    }
  }

  public <T> T read(Function<Tables, T> query) {
    try {
      return store.read(query);
    } catch (StoreException e) {
      throw e.refusal();
    }
  }

  /** Makes a change under the app's lock, and returns once it is durable. Refuses a viewer. */
  public <T> T change(BiFunction<AppTransaction, Access, T> change) {
    return change(access().app().id(), 1, change);
  }

  public <T> T change(long appId, int rows, BiFunction<AppTransaction, Access, T> change) {
    return Futures.await(
        writer.submit(
            appId,
            caller,
            WriteJob.onRows(
                rows, tx -> change.apply(tx, Access.of(tx.app(), caller).requireWriter()))));
  }

  public void audit(String action, String subject) {
    AuditLog.log(caller, action, subject);
  }
}
