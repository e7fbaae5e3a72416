package dev.squirrelmq.bench;

import com.google.errorprone.annotations.Immutable;
import java.util.Locale;

/** One measurement, on processes of its own. Trials run in this order. */
enum Trial {
  // First, so that no other server is up while a node starts and idles.
  START(Footprint::start),
  RELAY_MEMORY(Yardsticks::relayInMemory),
  RELAY_SQLITE(Yardsticks::relayOnSqlite),
  PUSH_SQLITE(Throughput::pushOnSqlite),
  FAN_OUT(Throughput::fanOut),
  PULL(Throughput::pull),
  LATENCY(Timeliness::latency),
  DELAYS(Timeliness::delays),
  KEPT(Scale::keptMessages),
  SUBSCRIPTIONS(Scale::subscriptions),
  ORDER_KEYS(Scale::orderKeys),
  NOISY(Isolation::noisyNeighbour),
  BACKLOG(Isolation::backlog),
  CLIENT(JavaClient::publishing),
  SOAK(Soak::run),
  RELAY_POSTGRES(Yardsticks::relayOnPostgres),
  PUSH_POSTGRES(Throughput::pushOnPostgres),
  OUTBOX(JavaClient::outbox),
  DUE_AT_ONCE(JavaClient::dueAtOnce),
  DB_SCHEDULER(Yardsticks::dbScheduler),
  RECIPE(Yardsticks::recipe),
  AMQP(Throughput::amqp),
  RABBITMQ(Yardsticks::rabbitMqAlone);

  @Immutable
  private interface Procedure {
    void run(Rig rig) throws Exception;
  }

  private final Procedure procedure;

  Trial(Procedure procedure) {
    this.procedure = procedure;
  }

  void run(Rig rig) throws Exception {
    procedure.run(rig);
  }

  boolean isYardstick() {
    return switch (this) {
      case RELAY_MEMORY, RELAY_SQLITE, RELAY_POSTGRES, DB_SCHEDULER, RECIPE, RABBITMQ -> true;
      default -> false;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
