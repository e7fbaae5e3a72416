CREATE TABLE IF NOT EXISTS squirrel_inbox (
  subscription VARBINARY(255) NOT NULL,
  message_id VARBINARY(255) NOT NULL,
  marked_at BIGINT NOT NULL,
  PRIMARY KEY (subscription, message_id),
  INDEX squirrel_inbox_age (subscription, marked_at)
) ENGINE = InnoDB;
