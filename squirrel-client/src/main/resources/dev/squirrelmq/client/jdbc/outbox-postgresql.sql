CREATE TABLE IF NOT EXISTS squirrel_outbox (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name TEXT NOT NULL,
  action TEXT NOT NULL,
  message TEXT NOT NULL,
  order_key TEXT,
  request BYTEA NOT NULL,
  request_size INTEGER NOT NULL,
  created_at BIGINT NOT NULL,
  owner TEXT NOT NULL,
  leased_until BIGINT NOT NULL,
  parked SMALLINT DEFAULT 0 NOT NULL,
  error TEXT
);
CREATE INDEX IF NOT EXISTS squirrel_outbox_next ON squirrel_outbox (name, parked, id);
CREATE INDEX IF NOT EXISTS squirrel_outbox_order_key ON squirrel_outbox (order_key, id);
CREATE INDEX IF NOT EXISTS squirrel_outbox_message ON squirrel_outbox (message);
