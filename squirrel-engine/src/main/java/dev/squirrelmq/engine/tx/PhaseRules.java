package dev.squirrelmq.engine.tx;

import java.util.List;

/** The rules that run in phases of their own, and not as part of a job. */
public interface PhaseRules {
  /** About how many deliveries of a fan-out one transaction writes. */
  int FAN_OUT_STEP = 2000;

  /** Writes the next deliveries of the app's unfinished fan-out. */
  void continueFanOut(AppTransaction tx);

  /** Does the {@link DeferredWork} that the apps have now. That may give them more. */
  void doDeferred(List<AppTransaction> apps);
}
