package dev.squirrelmq.bench;

import java.util.Locale;

/** A number that a trial measures. */
enum Figure {
  RECIPE_USUAL(Trial.RECIPE, "the recipe, as usually configured", "/s"),
  RECIPE_TUNED(Trial.RECIPE, "the recipe, tuned", "/s"),
  RECIPE(Trial.RECIPE, "the recipe", "/s"),
  RECIPE_P50(Trial.RECIPE, "the recipe's p50", " ms"),
  RECIPE_P99(Trial.RECIPE, "the recipe's p99", " ms"),
  RELAY_MEMORY(Trial.RELAY_MEMORY, "the bare relay in memory", "/s"),
  RELAY_SQLITE(Trial.RELAY_SQLITE, "the bare relay on SQLite", "/s"),
  RELAY_POSTGRES(Trial.RELAY_POSTGRES, "the bare relay on PostgreSQL", "/s"),
  RABBITMQ(Trial.RABBITMQ, "RabbitMQ alone", "/s"),
  DB_SCHEDULER_FETCH(Trial.DB_SCHEDULER, "db-scheduler, fetch", "/s"),
  DB_SCHEDULER_LOCK(Trial.DB_SCHEDULER, "db-scheduler, lock and fetch", "/s"),
  DB_SCHEDULER(Trial.DB_SCHEDULER, "db-scheduler", "/s"),

  PUSH_SQLITE(Trial.PUSH_SQLITE, "HTTP in → push, SQLite", "/s"),
  PUSH_POSTGRES(Trial.PUSH_POSTGRES, "HTTP in → push, PostgreSQL", "/s"),
  AMQP_OUT(Trial.AMQP, "HTTP in → RabbitMQ → consumer, PostgreSQL", "/s"),
  AMQP_IN(Trial.AMQP, "AMQP in → push, PostgreSQL", "/s"),
  PULL(Trial.PULL, "batches of 100 in → pull and ack, SQLite", "/s"),
  FAN_OUT(Trial.FAN_OUT, "fan-out to 10 push subscriptions, SQLite", "/s"),
  P50(Trial.LATENCY, "publish to push at 500/s, p50", " ms"),
  P99(Trial.LATENCY, "publish to push at 500/s, p99", " ms"),
  DUE_AT_ONCE(Trial.DUE_AT_ONCE, "100,000 due at once → Java listener, PostgreSQL", "/s"),
  LATENESS(Trial.DELAYS, "delays at 1,000/s among a million, p99 lateness", " ms"),
  KEPT(Trial.KEPT, "push with 5 million kept messages", "/s"),
  TRACE(Trial.KEPT, "a trace among 5 million", " ms"),
  LIST(Trial.KEPT, "the slowest list among 5 million", " ms"),
  ONE_OF_MANY(Trial.SUBSCRIPTIONS, "push to one of 10,000 subscriptions", "/s"),
  ALL_OF_MANY(Trial.SUBSCRIPTIONS, "push to 10,000 subscriptions in turn", "/s"),
  IDLE_CPU(Trial.SUBSCRIPTIONS, "10,000 idle subscriptions, share of a core", "%"),
  READ_AMONG_MANY(
      Trial.SUBSCRIPTIONS, "the slowest trace or list with 10,000 subscriptions", " ms"),
  ORDER_KEYS(Trial.ORDER_KEYS, "push with 10,000 live order keys", "/s"),
  READ_AMONG_KEYS(Trial.ORDER_KEYS, "the slowest trace or list with 10,000 order keys", " ms"),
  READY(Trial.START, "from starting the jar to ready", " ms"),
  RESIDENT(Trial.START, "resident memory when idle", " MB"),
  RESIDENT_AFTER_LOAD(Trial.START, "resident memory when idle again after a flood", " MB"),
  QUIET_P99(Trial.NOISY, "p99 alone", " ms"),
  NOISY_P99(Trial.NOISY, "p99 beside 100,000 stuck deliveries", " ms"),
  PUBLISH_EMPTY(Trial.BACKLOG, "publishing with no backlog", "/s"),
  PUBLISH_BACKLOG(
      Trial.BACKLOG, "publishing behind a million pending and a million scheduled", "/s"),
  REDRIVE_STALL(Trial.BACKLOG, "another app's slowest publish during their redrive", " ms"),
  DISCARD_STALL(Trial.BACKLOG, "another app's slowest publish during their discard", " ms"),
  CLIENT_BLOCKING(Trial.CLIENT, "one blocking caller", "/s"),
  CLIENT_ASYNC(Trial.CLIENT, "the Java client, asynchronous", "/s"),
  OUTBOX_ADDS(Trial.OUTBOX, "what the outbox adds at the median", " ms"),
  HEAP_GROWTH(Trial.SOAK, "soak: growth of the live heap", "%"),
  THREAD_GROWTH(Trial.SOAK, "soak: growth of threads", "%"),
  HANDLE_GROWTH(Trial.SOAK, "soak: growth of file handles", "%"),
  DISK_GROWTH(Trial.SOAK, "soak: growth of the data folder", "%");

  final Trial trial;
  final String label;
  final String unit;

  Figure(Trial trial, String label, String unit) {
    this.trial = trial;
    this.label = label;
    this.unit = unit;
  }

  String format(double value) {
    return String.format(Locale.ROOT, Math.abs(value) < 100 ? "%.2f" : "%,.0f", value) + unit;
  }
}
