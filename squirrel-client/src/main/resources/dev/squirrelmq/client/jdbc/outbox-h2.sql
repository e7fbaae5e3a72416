CREATE TABLE IF NOT EXISTS squirrel_outbox (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name VARCHAR NOT NULL,
  action VARCHAR NOT NULL,
  message VARCHAR NOT NULL,
  order_key VARCHAR,
  request VARBINARY NOT NULL,
  request_size INTEGER NOT NULL,
  created_at BIGINT NOT NULL,
  owner VARCHAR NOT NULL,
  leased_until BIGINT NOT NULL,
  parked SMALLINT DEFAULT 0 NOT NULL,
  error VARCHAR
);
CREATE INDEX IF NOT EXISTS squirrel_outbox_next ON squirrel_outbox (name, parked, id);
CREATE INDEX IF NOT EXISTS squirrel_outbox_order_key ON squirrel_outbox (order_key, id);
CREATE INDEX IF NOT EXISTS squirrel_outbox_message ON squirrel_outbox (message);
