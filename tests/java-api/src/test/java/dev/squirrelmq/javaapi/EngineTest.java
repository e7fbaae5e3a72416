package dev.squirrelmq.javaapi;

import dev.squirrelmq.Squirrel;

class EngineTest extends SquirrelContract {
  @Override
  Squirrel admin(String app) {
    return Fixture.NODE.inApp(app);
  }

  @Override
  Squirrel as(String token) {
    return Fixture.NODE.as(token);
  }
}
