# Two equal nodes on PostgreSQL, with RabbitMQ, on ports 7420 and 7421 of this machine.
#
#   export SQUIRREL_ADMIN_TOKEN=$(openssl rand -hex 32)
#   export POSTGRES_PASSWORD=$(openssl rand -hex 16) RABBITMQ_PASSWORD=$(openssl rand -hex 16)
#   docker compose -f deploy/compose.yml up --build
#
# Keep the passwords: both servers remember those of their first start.
name: squirrel

x-node: &node
  build: ..
  restart: unless-stopped
  # A clean stop waits for the pushes in flight.
  stop_grace_period: 60s
  depends_on:
    postgres:
      condition: service_healthy
    rabbitmq:
      condition: service_started
  environment:
    SQUIRREL_ADMIN_TOKEN: ${SQUIRREL_ADMIN_TOKEN:?set it to 16 characters or more}
    SQUIRREL_DATABASE_URL: jdbc:postgresql://postgres/squirrel
    SQUIRREL_DATABASE_USERNAME: squirrel
    SQUIRREL_DATABASE_PASSWORD: ${POSTGRES_PASSWORD:?set it}
    SQUIRREL_MQ: rabbitmq
    SQUIRREL_RABBITMQ_URL: amqp://squirrel:${RABBITMQ_PASSWORD:?set it}@rabbitmq:5672
    SQUIRREL_RABBITMQ_MANAGEMENT_URL: http://rabbitmq:15672
    SQUIRREL_LOG_FORMAT: json

services:
  node-1:
    <<: *node
    ports: ["127.0.0.1:7420:7420"]

  node-2:
    <<: *node
    ports: ["127.0.0.1:7421:7420"]

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: squirrel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it}
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=squirrel"]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql"]

  rabbitmq:
    image: rabbitmq:4.2-management
    restart: unless-stopped
    # RabbitMQ finds its data by its host name.
    hostname: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: squirrel
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?set it}
    ports: ["127.0.0.1:5672:5672"]
    volumes: ["rabbitmq:/var/lib/rabbitmq"]

volumes:
  postgres:
  rabbitmq:
