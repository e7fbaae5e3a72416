package dev.squirrelmq.spring.context;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import java.util.function.Supplier;

/** Records each observation in a timer, with the name and tags that a later Micrometer gives it. */
record ObservationTimers(Supplier<MeterRegistry> meters)
    implements ObservationHandler<Observation.Context> {
  @Override
  public boolean supportsContext(Observation.Context context) {
    return true;
  }

  @Override
  public void onStart(Observation.Context context) {
    context.put(Timer.Sample.class, Timer.start());
  }

  @Override
  public void onStop(Observation.Context context) {
    Throwable error = context.getError();
    Timer.Builder timer =
        Timer.builder(String.valueOf(context.getName()))
            .tag("error", error == null ? "none" : error.getClass().getSimpleName());
    context.getLowCardinalityKeyValues().forEach(tag -> timer.tag(tag.getKey(), tag.getValue()));
    context.<Timer.Sample>getRequired(Timer.Sample.class).stop(timer.register(meters.get()));
  }
}
