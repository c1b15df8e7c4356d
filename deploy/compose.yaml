# docker compose -f deploy/compose.yaml up --build
name: cardhall

x-cardhall: &cardhall
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  engine:
    <<: *cardhall
    environment:
      CARDHALL_HTTP: 0.0.0.0:8080
      CARDHALL_WORKERS: "2"
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]
    restart: unless-stopped
    stop_grace_period: 15s

  league:
    <<: *cardhall
    command:
      - run
      - /league/league.toml
      - --out=/runs/league
      - --engine=engine:50051
      - --metrics=0.0.0.0:9101
    healthcheck:
      disable: true # The image's check is for the service.
    volumes: ["./league.toml:/league/league.toml:ro", "runs:/runs"]
    depends_on:
      engine:
        condition: service_healthy

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "metrics:/prometheus"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      # Anyone on this machine may look, and there is no administrator with a known password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/cardhall/dashboard.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/cardhall.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/cardhall.yaml:ro
      - ./grafana/dashboard.json:/etc/cardhall/dashboard.json:ro
    depends_on: [prometheus]
    restart: unless-stopped

volumes:
  runs:
  metrics:
