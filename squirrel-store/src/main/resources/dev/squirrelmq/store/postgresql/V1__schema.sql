-- Times are milliseconds since 1970. Settings are the API's JSON. Ids are never used twice.

CREATE TABLE installation (
  id     TEXT NOT NULL,
  secret TEXT NOT NULL
);
INSERT INTO installation VALUES ('${installation}', '${secret}');

CREATE TABLE app (
  id             BIGINT PRIMARY KEY,
  name           TEXT NOT NULL,
  settings       TEXT NOT NULL,
  version        BIGINT NOT NULL,
  config_version BIGINT NOT NULL,
  pruned_version BIGINT NOT NULL DEFAULT 0,
  last_id        BIGINT NOT NULL,
  id_lead        BIGINT NOT NULL DEFAULT 0,
  published      BIGINT NOT NULL DEFAULT 0,
  scheduled      BIGINT NOT NULL DEFAULT 0,
  deleted        BOOLEAN NOT NULL DEFAULT FALSE
) WITH (fillfactor = 50);
CREATE UNIQUE INDEX app_by_name ON app (name) WHERE NOT deleted;
INSERT INTO app (id, name, settings, version, config_version, last_id) VALUES (1, 'default', '{}', 1, 1, 1);

CREATE TABLE access_key (
  id              BIGINT PRIMARY KEY,
  app_id          BIGINT NOT NULL,
  name            TEXT NOT NULL,
  settings        TEXT NOT NULL,
  version         BIGINT NOT NULL,
  created_at      BIGINT NOT NULL,
  token_hash      TEXT NOT NULL,
  old_token_hash  TEXT,
  old_token_until BIGINT NOT NULL,
  deleted         BOOLEAN NOT NULL
);
CREATE INDEX access_key_by_app ON access_key (app_id);

CREATE TABLE subscription (
  id                 BIGINT PRIMARY KEY,
  app_id             BIGINT NOT NULL,
  name               TEXT NOT NULL,
  settings           TEXT NOT NULL,
  declared           TEXT,
  version            BIGINT NOT NULL,
  owner_id           BIGINT NOT NULL,
  target_set_by      BIGINT NOT NULL,
  dead_letter_set_by BIGINT NOT NULL,
  paused             BOOLEAN NOT NULL,
  secret             TEXT NOT NULL,
  old_secret         TEXT,
  old_secret_until   BIGINT NOT NULL,
  deleted            BOOLEAN NOT NULL
);
CREATE INDEX subscription_by_version ON subscription (app_id, version);
CREATE INDEX subscription_deleted ON subscription (id) WHERE deleted;

CREATE TABLE source (
  app_id   BIGINT NOT NULL,
  name     TEXT NOT NULL,
  settings TEXT NOT NULL,
  version  TEXT NOT NULL,
  PRIMARY KEY (app_id, name)
);

CREATE TABLE counter (
  subscription_id BIGINT PRIMARY KEY,
  app_id          BIGINT NOT NULL,
  pending         BIGINT NOT NULL DEFAULT 0,
  dead            BIGINT NOT NULL DEFAULT 0,
  delivered       BIGINT NOT NULL DEFAULT 0,
  routed          BIGINT NOT NULL DEFAULT 0,
  failed          BIGINT NOT NULL DEFAULT 0,
  backing_off     BOOLEAN NOT NULL DEFAULT FALSE,
  last_error      TEXT,
  pulled_at       BIGINT NOT NULL DEFAULT 0,
  touched_at      BIGINT NOT NULL DEFAULT 0
) WITH (fillfactor = 50);
CREATE INDEX counter_by_app ON counter (app_id);

-- A rate limit of an app, a key or a subscription. empty_at is in microseconds.
CREATE TABLE allowance (
  holder_id BIGINT PRIMARY KEY,
  empty_at  BIGINT NOT NULL
) WITH (fillfactor = 50);

-- headers holds names and values in UTF-8, each ended by a NUL. Retention counts from moved_at, or
-- else from deliver_at. A message whose state is 'scheduled' and that is not in schedule has been
-- routed: so falling due does not rewrite its row, body and all.
CREATE TABLE message (
  id              BIGINT PRIMARY KEY,
  app_id          BIGINT NOT NULL,
  topic           TEXT COLLATE "C" NOT NULL,
  state           TEXT NOT NULL,
  origin          TEXT NOT NULL,
  published_at    BIGINT NOT NULL,
  deliver_at      BIGINT NOT NULL,
  publisher_id    BIGINT NOT NULL,
  publisher       TEXT NOT NULL,
  from_client     BOOLEAN NOT NULL,
  content_type    TEXT NOT NULL,
  size            INTEGER NOT NULL,
  tenant          TEXT COLLATE "C",
  order_key       TEXT COLLATE "C",
  idempotency_key TEXT COLLATE "C",
  ttl             BIGINT,
  headers         BYTEA,
  traceparent     TEXT,
  moved_at        BIGINT,
  body            BYTEA NOT NULL
);
CREATE INDEX message_by_app ON message (app_id, id);
CREATE INDEX message_by_topic ON message (app_id, topic, id);
CREATE INDEX message_by_publisher ON message (publisher_id, id) WHERE from_client;
CREATE INDEX message_by_tenant ON message (app_id, tenant, id) WHERE tenant IS NOT NULL;
CREATE INDEX message_by_order_key ON message (app_id, order_key, id) WHERE order_key IS NOT NULL;
CREATE INDEX message_by_state ON message (app_id, state, id) WHERE state IN ('unrouted', 'cancelled');
CREATE UNIQUE INDEX message_by_idempotency_key ON message (app_id, idempotency_key, publisher_id)
  WHERE idempotency_key IS NOT NULL;

-- The messages that wait for their time.
CREATE TABLE schedule (
  app_id     BIGINT NOT NULL,
  message_id BIGINT NOT NULL,
  due_at     BIGINT NOT NULL,
  PRIMARY KEY (app_id, message_id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000,
        autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);
-- Partial, so that the planner never takes it to look a message up.
CREATE INDEX schedule_by_time ON schedule (app_id, due_at, message_id) WHERE due_at > 0;

-- Pending deliveries only. due_at and alarm_at follow from the other columns, and exist to be indexed.
-- A lease adds an index entry beside the row's first, and the fill factor leaves room for it.
CREATE TABLE delivery (
  subscription_id BIGINT NOT NULL,
  message_id      BIGINT NOT NULL,
  stage           TEXT NOT NULL,
  wait_until      BIGINT NOT NULL,
  owed_since      BIGINT NOT NULL,
  expires_at      BIGINT,
  attempts        INTEGER NOT NULL,
  turn            INTEGER NOT NULL,
  first_turn      INTEGER NOT NULL,
  started_at      BIGINT NOT NULL,
  order_key       TEXT COLLATE "C",
  place           BIGINT NOT NULL,
  weight          INTEGER NOT NULL,
  last_error      TEXT,
  due_at          BIGINT,
  alarm_at        BIGINT,
  PRIMARY KEY (subscription_id, message_id) WITH (fillfactor = 45)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000,
        autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);
CREATE INDEX delivery_due ON delivery (subscription_id, due_at, message_id) WHERE due_at IS NOT NULL;
CREATE INDEX delivery_alarm ON delivery (subscription_id, alarm_at) WHERE alarm_at IS NOT NULL;
CREATE INDEX delivery_in_line ON delivery (subscription_id, order_key, place) WHERE stage = 'blocked';
-- On an expression, so that the planner takes it only where a query asks for it.
CREATE INDEX delivery_by_message ON delivery ((message_id + 0)) WITH (fillfactor = 45);

CREATE TABLE order_key (
  subscription_id BIGINT NOT NULL,
  order_key       TEXT COLLATE "C" NOT NULL,
  holder_id       BIGINT NOT NULL,
  last_place      BIGINT NOT NULL,
  PRIMARY KEY (subscription_id, order_key)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000,
        autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

-- Deliveries that are no longer pending, each with the attempt that succeeded, if one did.
CREATE TABLE finished (
  message_id       BIGINT NOT NULL,
  subscription_id  BIGINT NOT NULL,
  state            TEXT NOT NULL,
  dead_reason      TEXT,
  finished_at      BIGINT NOT NULL,
  attempts         INTEGER NOT NULL,
  turn             INTEGER NOT NULL,
  first_turn       INTEGER NOT NULL,
  success_at       BIGINT,
  success_duration BIGINT,
  success_status   INTEGER,
  order_key        TEXT,
  weight           INTEGER NOT NULL,
  last_error       TEXT,
  pinned           BOOLEAN NOT NULL,
  PRIMARY KEY (message_id, subscription_id)
);
CREATE INDEX finished_by_state ON finished (subscription_id, state, message_id);

CREATE TABLE attempt (
  message_id      BIGINT NOT NULL,
  subscription_id BIGINT NOT NULL,
  turn            INTEGER NOT NULL,
  started_at      BIGINT NOT NULL,
  duration        BIGINT NOT NULL,
  status          INTEGER,
  error           TEXT,
  response        TEXT,
  PRIMARY KEY (message_id, subscription_id, turn)
);

-- session is the application_name of the node's connections.
CREATE TABLE node (
  id         BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  session    TEXT NOT NULL,
  expires_at TIMESTAMPTZ NOT NULL,
  leaving    BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE ownership (
  subscription_id BIGINT PRIMARY KEY,
  node_id         BIGINT NOT NULL REFERENCES node ON DELETE CASCADE
);
