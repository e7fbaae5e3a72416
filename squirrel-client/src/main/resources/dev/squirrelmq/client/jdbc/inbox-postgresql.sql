CREATE TABLE IF NOT EXISTS squirrel_inbox (
  subscription TEXT NOT NULL,
  message_id TEXT NOT NULL,
  marked_at BIGINT NOT NULL,
  PRIMARY KEY (subscription, message_id)
);
CREATE INDEX IF NOT EXISTS squirrel_inbox_age ON squirrel_inbox (subscription, marked_at);
