package dev.squirrelmq.store;

import static dev.squirrelmq.Futures.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Identity;
import dev.squirrelmq.Key;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.Engine;
import dev.squirrelmq.engine.auth.Person;
import dev.squirrelmq.engine.auth.RoleMapping;
import dev.squirrelmq.engine.catalog.PersonRole;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.json.JsonCodec;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConsoleSessionsTest {
  private static final Person LI = new Person("李雷", List.of("团队", "chess-club"));

  @Test
  void aSessionOutlastsARestartAndFollowsThePresentSettings() {
    Function<InstantSource, Store> database = Databases.sqlite(Databases.sqliteFile());
    String token;
    try (Engine engine = start(database, "团队", PersonRole.OWNER)) {
      token = await(engine.sessions().open(LI, Duration.ofHours(1)));
    }
    try (Engine engine = start(database, "团队", PersonRole.VIEWER)) {
      assertThat(identity(engine, token).permissions()).isEqualTo(Key.Settings.viewer(true));
      assertRefused(engine, token + "0");
    }
    try (Engine engine = start(database, "others", PersonRole.ADMIN)) {
      assertRefused(engine, token);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL"})
  void aSignOutOrTwentyNewerSessionsEndASession(ServerKind server) {
    try (Engine engine = start(Databases.server(server.newDatabase()), "团队", PersonRole.OWNER)) {
      List<String> tokens =
          IntStream.rangeClosed(1, 21)
              .mapToObj(hours -> await(engine.sessions().open(LI, Duration.ofHours(hours))))
              .toList();

      await(engine.sessions().close(tokens.get(2)));

      assertRefused(engine, tokens.get(0));
      assertThat(identity(engine, tokens.get(1)).key()).isEqualTo("user:李雷");
      assertRefused(engine, tokens.get(2));
    }
  }

  private static Engine start(
      Function<InstantSource, Store> database, String group, PersonRole role) {
    return Engine.builder(database.apply(InstantSource.system()), new JsonCodec())
        .roles(new RoleMapping(List.of(new RoleMapping.Rule(group, "default", role))))
        .start();
  }

  private static Identity identity(Engine engine, String token) {
    return await(engine.authenticate(token, null)).identity();
  }

  private static void assertRefused(Engine engine, String token) {
    assertThatThrownBy(() -> identity(engine, token))
        .isInstanceOf(SquirrelException.Unauthenticated.class);
  }
}
