CREATE TABLE IF NOT EXISTS squirrel_outbox (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  name VARBINARY(255) NOT NULL,
  action VARCHAR(16) NOT NULL,
  message VARBINARY(360) NOT NULL,
  order_key VARBINARY(255),
  request LONGBLOB NOT NULL,
  request_size INTEGER NOT NULL,
  created_at BIGINT NOT NULL,
  owner CHAR(36) NOT NULL,
  leased_until BIGINT NOT NULL,
  parked SMALLINT DEFAULT 0 NOT NULL,
  error TEXT,
  INDEX squirrel_outbox_next (name, parked, id),
  INDEX squirrel_outbox_order_key (order_key, id),
  INDEX squirrel_outbox_message (message)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
