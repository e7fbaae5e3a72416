-- No statement here rewrites a row, and only the index on failed attempts reads any.

-- When a node first opened the store in this format. keepFor counts from then at the earliest.
ALTER TABLE installation ADD COLUMN upgraded_at BIGINT;

-- Of a webhook source, as JSON: the hashes of its path's secret, and the latest request that it refused.
ALTER TABLE source ADD COLUMN secret_path TEXT;
ALTER TABLE source ADD COLUMN last_refusal TEXT;

-- Of a schedule source: the latest tick that was published or skipped, and the first that is to come.
ALTER TABLE source ADD COLUMN last_tick BIGINT;
ALTER TABLE source ADD COLUMN next_tick BIGINT;

-- The name of the key that cancelled a message.
ALTER TABLE message ADD COLUMN cancelled_by TEXT;

-- Whether the subscription is paused because its receiver answered that it is gone.
ALTER TABLE subscription ADD COLUMN gone BOOLEAN NOT NULL DEFAULT FALSE;

-- The setting that discarded a delivery, if no call did.
ALTER TABLE finished ADD COLUMN discard_reason TEXT;

-- When a delivery to a client key's subscription was last replayed. keepFor counts from then.
CREATE TABLE replay (
  message_id      BIGINT NOT NULL,
  subscription_id BIGINT NOT NULL,
  replayed_at     BIGINT NOT NULL,
  PRIMARY KEY (message_id, subscription_id)
) WITHOUT ROWID;

-- The audit trail. app_id is 0 for the changes to apps, which outlast them.
CREATE TABLE audit (
  app_id    BIGINT NOT NULL,
  id        BIGINT NOT NULL,
  by_client BOOLEAN NOT NULL,
  made_at   BIGINT NOT NULL,
  actor     TEXT NOT NULL,
  action    TEXT NOT NULL,
  kind      TEXT NOT NULL,
  name      TEXT NOT NULL,
  size      INTEGER NOT NULL,
  changes   TEXT NOT NULL,
  PRIMARY KEY (app_id, id)
);
CREATE INDEX audit_by_name ON audit (app_id, name, id);
CREATE INDEX audit_by_actor ON audit (app_id, actor, id);
CREATE INDEX audit_by_share ON audit (app_id, by_client, id, made_at, size);

-- The totals of an app or a subscription before its first change in a span of 1 or 60 minutes.
CREATE TABLE history (
  series_id  BIGINT NOT NULL,
  span       INTEGER NOT NULL,
  started_at BIGINT NOT NULL,
  published  BIGINT NOT NULL,
  delivered  BIGINT NOT NULL,
  failed     BIGINT NOT NULL,
  died       BIGINT NOT NULL,
  pending    BIGINT NOT NULL,
  unscreened BIGINT NOT NULL,
  PRIMARY KEY (series_id, span, started_at)
) WITHOUT ROWID;

-- The people who are signed in to the console through OpenID Connect.
CREATE TABLE console_session (
  token_hash   TEXT PRIMARY KEY,
  person       TEXT NOT NULL,
  claim_values TEXT NOT NULL,
  ends_at      BIGINT NOT NULL
) WITHOUT ROWID;

-- For each of Squirrel's own topics and each subscription: what the next event will say, and when it may go.
CREATE TABLE alert (
  app_id          BIGINT NOT NULL,
  subscription_id BIGINT NOT NULL,
  kind            TEXT NOT NULL,
  unsent          BIGINT NOT NULL,
  last_error      TEXT,
  quoted_id       BIGINT NOT NULL,
  raised_at       BIGINT NOT NULL,
  quiet_until     BIGINT NOT NULL,
  ongoing         BOOLEAN NOT NULL,
  PRIMARY KEY (subscription_id, kind)
) WITHOUT ROWID;
CREATE INDEX alert_by_app ON alert (app_id);
CREATE INDEX alert_held ON alert (quiet_until) WHERE unsent > 0;

-- Whether the receiver had handled the message before, and so did nothing.
ALTER TABLE finished ADD COLUMN success_skipped BOOLEAN;
ALTER TABLE attempt ADD COLUMN skipped BOOLEAN;

-- Lead an erasure to the other attempts of a batch, which have the same reply.
ALTER TABLE attempt ADD COLUMN batched BOOLEAN;
CREATE INDEX attempt_by_start ON attempt (started_at, subscription_id) WHERE response IS NOT NULL;

-- Whether the message has lost its body and headers to an erasure.
ALTER TABLE message ADD COLUMN erased BOOLEAN;

-- What a broker delivered beside the body: a format's name, a NUL, and bytes that its connector reads.
ALTER TABLE message ADD COLUMN wire_form BLOB;

-- How far a fan-out over several transactions has come. NULL or 0 if the app has none.
ALTER TABLE app ADD COLUMN fan_out_first BIGINT;
ALTER TABLE app ADD COLUMN fan_out_last BIGINT;
ALTER TABLE app ADD COLUMN fan_out_after BIGINT;

-- What the app's deleted subscriptions had counted, so that its history does not lose that.
ALTER TABLE app ADD COLUMN retired_delivered BIGINT NOT NULL DEFAULT 0;
ALTER TABLE app ADD COLUMN retired_failed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE app ADD COLUMN retired_died BIGINT NOT NULL DEFAULT 0;

-- Whether the subscription's backlog must still be adapted to a change of its settings.
ALTER TABLE counter ADD COLUMN needs_follow_up BOOLEAN;

-- How many deliveries have died so far. A redrive does not lower it.
ALTER TABLE counter ADD COLUMN died BIGINT NOT NULL DEFAULT 0;

-- The pending deliveries whose expressions are still to be evaluated. Their due_at is -1.
ALTER TABLE counter ADD COLUMN unscreened BIGINT NOT NULL DEFAULT 0;
