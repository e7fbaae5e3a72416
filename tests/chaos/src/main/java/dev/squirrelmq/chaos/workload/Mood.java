package dev.squirrelmq.chaos.workload;

import java.util.Random;

/** What a consumer makes of an attempt, by chance. */
enum Mood {
  TAKE,
  FAIL,
  REJECT;

  static Mood draw(Random random) {
    int chance = random.nextInt(1000);
    if (chance < 3) {
      return REJECT;
    }
    return chance < 50 ? FAIL : TAKE;
  }
}
