package dev.squirrelmq.engine;

import dev.squirrelmq.App;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.AuditLog;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.auth.Person;
import dev.squirrelmq.engine.auth.RoleMapping;
import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.auth.SessionTokens;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.catalog.PersonRole;
import dev.squirrelmq.engine.spi.store.SessionRow;
import dev.squirrelmq.engine.spi.store.SessionTable;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.tx.WriteJob;
import dev.squirrelmq.engine.tx.Writer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sessions of people who have signed in. Each call reads its session from the store, so a
 * sign-out holds on every node at once. Roles follow from the present settings. No method blocks.
 */
public final class ConsoleSessions {
  private static final Logger LOG = LoggerFactory.getLogger(ConsoleSessions.class);
  private static final int MOST_FOR_A_PERSON = 20;

  private final Store store;
  private final Catalog catalog;
  private final Writer writer;
  private final Executor readers;
  private final RoleMapping roles;
  private final SessionTokens tokens;

  ConsoleSessions(
      Store store, Catalog catalog, Writer writer, Executor readers, RoleMapping roles) {
    this.store = store;
    this.catalog = catalog;
    this.writer = writer;
    this.readers = readers;
    this.roles = roles;
    this.tokens = new SessionTokens(store.installation().secret());
  }

  /** Answers with the new session's token, and refuses a person who has no role. */
  public CompletableFuture<String> open(Person person, Duration time) {
    String name = Person.PREFIX + person.name();
    List<String> values = roles.known(person.claimValues());
    if (appsOf(values).isEmpty()) {
      LOG.info(
          "{} has no role in any app; the claim's values are {}",
          Rules.quote(name),
          person.claimValues().stream().limit(50).map(Rules::quote).toList());
      return CompletableFuture.failedFuture(noRole(name, "any app"));
    }
    String token = tokens.issue();
    long now = store.now();
    return write(
            sessions -> {
              sessions.removeEnded(now);
              sessions.of(name).stream().skip(MOST_FOR_A_PERSON - 1).forEach(sessions::remove);
              sessions.add(new SessionRow(Secret.hash(token), name, values, now + time.toMillis()));
            })
        .thenApply(
            written -> {
              LOG.info("{} signed in", Rules.quote(name));
              return token;
            });
  }

  /** Ends a session, unless it has ended already. */
  public CompletableFuture<?> close(String token) {
    return isToken(token)
        ? write(sessions -> sessions.remove(Secret.hash(token)))
        : CompletableFuture.failedFuture(ended());
  }

  /**
   * Ends all sessions of a person, and answers with their number. For the admin.
   *
   * @param person the name, with or without the prefix that the audit trail shows
   */
  public CompletableFuture<Integer> closeAllOf(Caller caller, String person) {
    if (!caller.isAdmin()) {
      return CompletableFuture.failedFuture(
          new SquirrelException.Forbidden("forbidden", "only the admin may sign others out"));
    }
    String name = person.startsWith(Person.PREFIX) ? person : Person.PREFIX + person;
    AtomicInteger closed = new AtomicInteger();
    return write(
            sessions -> {
              List<String> hashes = sessions.of(name);
              hashes.forEach(sessions::remove);
              closed.set(hashes.size());
            })
        .thenApply(
            written -> {
              if (closed.get() > 0) {
                AuditLog.log(caller, "ended the sessions of", name);
              }
              return closed.get();
            });
  }

  /** The apps in which a session's person has a role. The first is used when a call names none. */
  public CompletableFuture<List<String>> apps(String token) {
    return find(token).thenApply(session -> appsOf(session.claimValues()));
  }

  boolean isToken(String token) {
    return tokens.issued(token);
  }

  CompletableFuture<Caller> caller(String token, @Nullable String app) {
    return find(token)
        .thenApply(session -> callerIn(session, app == null ? firstApp(session) : app));
  }

  private Caller callerIn(SessionRow session, String app) {
    Rules.name("app", app);
    PersonRole role =
        roles
            .roleIn(app, session.claimValues())
            .orElseThrow(() -> noRole(session.person(), "the app " + Rules.quote(app)));
    return new Caller(app, role.keyId(), session.person());
  }

  private String firstApp(SessionRow session) {
    return appsOf(session.claimValues()).stream()
        .findFirst()
        .orElseThrow(() -> noRole(session.person(), "any app"));
  }

  private List<String> appsOf(List<String> claimValues) {
    return catalog.apps().stream()
        .map(AppView::name)
        .filter(app -> roles.roleIn(app, claimValues).isPresent())
        .sorted(
            Comparator.comparing((String app) -> !app.equals(App.DEFAULT))
                .thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  private CompletableFuture<SessionRow> find(String token) {
    if (!isToken(token)) {
      return CompletableFuture.failedFuture(ended());
    }
    return CompletableFuture.supplyAsync(
        () ->
            read(Secret.hash(token))
                .filter(session -> session.endsAt() > store.now())
                .filter(session -> !roles.known(session.claimValues()).isEmpty())
                .orElseThrow(ConsoleSessions::ended),
        readers);
  }

  private Optional<SessionRow> read(String tokenHash) {
    try {
      return store.read(tables -> tables.sessions().find(tokenHash));
    } catch (StoreException e) {
      throw e.refusal();
    }
  }

  private CompletableFuture<Boolean> write(Consumer<SessionTable> change) {
    return writer.submit(
        catalog.known(App.DEFAULT).id(),
        Caller.admin(App.DEFAULT),
        WriteJob.onRows(
            1,
            tx -> {
              tx.flushAndUpdate(tables -> change.accept(tables.sessions()));
              return true;
            }));
  }

  private static SquirrelException ended() {
    return new SquirrelException.Unauthenticated(
        "unauthenticated", "the session has ended; sign in again");
  }

  private static SquirrelException noRole(String person, String place) {
    return new SquirrelException.Forbidden(
        "no-role", Rules.quote(person) + " has no role in " + place);
  }
}
