# A server, three workers, PostgreSQL, Redis and Jaeger. docs/scaling.md says how to start them.
name: tillerkit

x-tillerkit: &tillerkit
  build: .
  init: true
  restart: unless-stopped
  # Longer than the 25 seconds that a drain may take.
  stop_grace_period: 40s
  volumes:
    - type: bind
      source: ${TILLERKIT_PROJECT:?give the folder that holds your config.yaml}
      target: /app/project
      read_only: true
    - data:/data
  environment:
    DATABASE_URL: postgres://tillerkit:${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}@postgres/tillerkit
    REDIS_URL: redis://:${REDIS_PASSWORD:?make one with openssl rand -hex 24}@redis
    TILLERKIT_REDACT_KEY: ${TILLERKIT_REDACT_KEY:?make one with openssl rand -hex 24}
    OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    jaeger: { condition: service_started }

services:
  server:
    <<: *tillerkit
    command: [serve, --host, 0.0.0.0]
    ports: ["127.0.0.1:7411:7411"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7411/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s

  worker:
    <<: *tillerkit
    command: [worker]
    deploy: { replicas: 3 }

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: tillerkit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tillerkit]
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?make one with openssl rand -hex 24}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?make one with openssl rand -hex 24}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      retries: 30

  jaeger:
    image: jaegertracing/jaeger:2.21.0
    restart: unless-stopped
    environment:
      JAEGER_LISTEN_HOST: 0.0.0.0
    ports: ["127.0.0.1:16686:16686"]

volumes:
  data:
  postgres:
  redis:
