package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.App;
import dev.squirrelmq.Squirrel;
import java.time.InstantSource;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a {@link Rig} on a new database. */
public abstract class RiggedContract {
  Function<InstantSource, Store> database;
  Rig rig;
  Squirrel squirrel;

  /** Makes an empty database, and returns what opens it. */
  protected abstract Function<InstantSource, Store> newDatabase();

  @BeforeEach
  void start() {
    database = newDatabase();
    rig = new Rig(database);
    squirrel = rig.engine().admin(App.DEFAULT);
  }

  @AfterEach
  void stop() {
    rig.close();
  }
}
