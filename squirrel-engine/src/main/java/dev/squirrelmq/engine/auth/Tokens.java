package dev.squirrelmq.engine.auth;

import dev.squirrelmq.App;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.spi.store.KeyRow;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Knows which caller each token stands for. */
public final class Tokens implements Catalog.Listener {
  private final Map<String, Holder> byHash = new ConcurrentHashMap<>();
  private final String adminHash;
  private final LongSupplier clock;

  public Tokens(String adminToken, LongSupplier clock) {
    this.adminHash = Secret.hash(adminToken);
    this.clock = clock;
  }

  public Caller caller(String token, @Nullable String app) {
    // Hashes are compared, so timing tells nothing of a token.
    String hash = Secret.hash(token);
    if (hash.equals(adminHash)) {
      if (app != null) {
        Rules.name("app", app);
      }
      return Caller.admin(app == null ? App.DEFAULT : app);
    }
    Holder holder = byHash.get(hash);
    if (holder == null || holder.until() <= clock.getAsLong()) {
      throw invalidToken();
    }
    if (app != null && !app.equals(holder.caller().app())) {
      throw new SquirrelException.Forbidden(
          "forbidden", "this key cannot act in the app " + Rules.quote(app));
    }
    return holder.caller();
  }

  static SquirrelException.Unauthenticated invalidToken() {
    return new SquirrelException.Unauthenticated(
        "unauthenticated", "the token is unknown, revoked or past its grace");
  }

  @Override
  public void changed(Catalog.Change change) {
    Map<String, Holder> valid = holders(change.after());
    byHash.putAll(valid);
    holders(change.before()).keySet().stream()
        .filter(hash -> !valid.containsKey(hash))
        .forEach(byHash::remove);
  }

  private static Map<String, Holder> holders(@Nullable AppView app) {
    Map<String, Holder> holders = new HashMap<>();
    if (app != null) {
      for (KeyRow key : app.keys().values()) {
        Caller caller = new Caller(app.name(), key.id(), key.name());
        holders.put(key.tokenHash(), new Holder(caller, Long.MAX_VALUE));
        if (key.oldTokenHash() != null) {
          holders.put(key.oldTokenHash(), new Holder(caller, key.oldTokenUntil()));
        }
      }
    }
    return holders;
  }

  private record Holder(Caller caller, long until) {}
}
