package dev.squirrelmq.javaapi;

import dev.squirrelmq.Squirrel;
import org.junit.jupiter.api.Nested;

/** What code may expect of a {@link Squirrel}, whether that is the engine or the remote client. */
abstract class SquirrelContract {
  abstract Squirrel admin(String app);

  abstract Squirrel as(String token);

  @Nested
  class Publishing extends PublishingContract {
    Publishing() {
      super(admin(Fixture.newApp()));
    }
  }

  @Nested
  class Consuming extends ConsumingContract {
    Consuming() {
      super(admin(Fixture.newApp()));
    }
  }

  @Nested
  class Administering extends AdministeringContract {
    Administering() {
      super(admin(Fixture.newApp()), SquirrelContract.this::as);
    }
  }
}
