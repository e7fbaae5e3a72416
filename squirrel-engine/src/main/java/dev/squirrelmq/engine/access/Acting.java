package dev.squirrelmq.engine.access;

import dev.squirrelmq.Futures;
import dev.squirrelmq.engine.commit.Core;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.observe.Audit;
import dev.squirrelmq.engine.store.StoreException;
import dev.squirrelmq.engine.store.Tables;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A caller's blocking way to the store. Each read and each change looks its rights up anew. */
public record Acting(Core core, Caller caller) {
  /** The caller's rights, with every change that any node has made so far. */
  public Access access() {
    try {
      return Access.of(core.catalog().current(caller.app()), caller);
    } catch (StoreException e) {
      throw e.refusal();
    }
  }

  public <T> T read(Function<Tables, T> query) {
    try {
      return core.store().read(query);
    } catch (StoreException e) {
      throw e.refusal();
    }
  }

  /** Makes a change under the app's lock, and returns once it is durable. */
  public <T> T change(BiFunction<Ledger, Access, T> change) {
    return change(access().app().id(), 1, change);
  }

  public <T> T change(long appId, int rows, BiFunction<Ledger, Access, T> change) {
    return Futures.await(
        core.writer()
            .submit(
                appId,
                caller,
                Work.onRows(
                    rows, ledger -> change.apply(ledger, Access.of(ledger.app(), caller)))));
  }

  public void audit(String action, String subject) {
    Audit.log(caller, action, subject);
  }
}
