# Hookjet on one machine, with monitoring. docs/operations.md shows how to make the .env beside it.
name: hookjet

x-hookjet: &hookjet
  image: hookjet:local
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # Every HOOKJET_ setting in this file reaches the apps.
  env_file: .env
  environment:
    HOOKJET_HOST: 0.0.0.0
    HOOKJET_NATS_URL: nats://hookjet:${NATS_TOKEN:?set it in .env}@nats:4222
    HOOKJET_DATABASE_URL: postgres://hookjet:${POSTGRES_PASSWORD:?set it in .env}@postgres/hookjet
    HOOKJET_OPERATOR_KEY: ${HOOKJET_OPERATOR_KEY:?set it in .env}
    HOOKJET_SECRETS_KEY: ${HOOKJET_SECRETS_KEY:?set it in .env}

x-app: &app
  <<: *hookjet
  restart: unless-stopped
  # The default HOOKJET_STOP_TIMEOUT of 20 s, and time to close.
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - "fetch('http://127.0.0.1:8472/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))"
    interval: 10s
    start_period: 30s

services:
  migrate:
    <<: *hookjet
    build: { context: ../.., dockerfile: deploy/Dockerfile }
    command: [migrate, --wait, 2m]
    depends_on:
      nats: { condition: service_healthy }
      postgres: { condition: service_healthy }

  api:
    <<: *app
    command: [api, --no-worker]
    ports: ['127.0.0.1:8470:8470', '127.0.0.1:8471:8471']

  worker:
    <<: *app
    command: [worker]

  fanout:
    <<: *app
    command: [fanout]

  delivery:
    <<: *app
    command: [delivery]

  nats:
    image: nats:2.15-alpine
    restart: unless-stopped
    command: [nats-server, --config, /etc/nats/nats.conf]
    environment:
      # Quoted, or NATS would read a password that starts with a digit as a number.
      HOOKJET_PASSWORD: '"${NATS_TOKEN}"'
      PRODUCER_PASSWORD: '"${NATS_PRODUCER_PASSWORD:?set it in .env}"'
    volumes: ['./nats.conf:/etc/nats/nats.conf:ro', 'nats:/data']
    healthcheck:
      test: [CMD, wget, -q, --spider, 'http://127.0.0.1:8222/healthz']
      interval: 5s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: hookjet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, since the image's first-run server listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hookjet]
      interval: 5s
      start_period: 60s

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ['127.0.0.1:9090:9090']
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/hookjet/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ['127.0.0.1:3000:3000']
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/hookjet-overview.json
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/hookjet.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/hookjet.yaml:ro
      - ../helm/hookjet/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  nats:
  postgres:
  prometheus:
  grafana:
