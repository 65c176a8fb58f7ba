# A real venue on one machine. See docs/deployment.md. Every password comes from .env,
# and Compose refuses to start while one is missing.
name: docent

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging:
    options: { max-size: 10m, max-file: "3" }

x-toolkit: &toolkit
  build: { context: ., dockerfile: deploy/Dockerfile }

services:
  install:
    <<: *toolkit
    user: root
    command: [install, /config]
    network_mode: none
    volumes:
      - ./config:/config

  homeassistant:
    <<: *service
    image: homeassistant/home-assistant:2026.12.2
    depends_on:
      install: { condition: service_completed_successfully }
      mosquitto: { condition: service_started }
    # Time for Spot to sit down.
    stop_grace_period: 60s
    environment:
      TZ: ${TZ:-UTC}
    ports: ["8123:8123"]
    volumes:
      - ./config:/config
      - ./automations:/config/automations:ro

  mosquitto:
    <<: *service
    image: eclipse-mosquitto:2.0.20
    entrypoint: [sh, /docent/start.sh, /run/mosquitto]
    environment:
      MQTT_HOMEASSISTANT_PASSWORD: ${MQTT_HOMEASSISTANT_PASSWORD:?set it in .env}
      MQTT_FRIGATE_PASSWORD: ${MQTT_FRIGATE_PASSWORD:?set it in .env}
      MQTT_COMPANION_PASSWORD: ${MQTT_COMPANION_PASSWORD:?set it in .env}
      MQTT_OPERATOR_PASSWORD: ${MQTT_OPERATOR_PASSWORD:?set it in .env}
      MQTT_ESTOP_PASSWORD: ${MQTT_ESTOP_PASSWORD:?set it in .env}
    ports: ["${STAFF_ADDRESS:-127.0.0.1}:1883:1883"]
    tmpfs: [/run/mosquitto]
    volumes:
      - ./deploy/mosquitto:/docent:ro

  go2rtc:
    <<: *service
    image: alexxit/go2rtc:1.9.10
    env_file: [cameras.env]
    environment:
      FRIGATE_GO2RTC_PASSWORD: ${GO2RTC_PASSWORD:?set it in .env}
    volumes:
      - ./frigate/go2rtc.yaml:/config/go2rtc.yaml:ro

  frigate:
    <<: *service
    image: ghcr.io/blakeblackshear/frigate:${FRIGATE_VERSION:-stable}
    depends_on: [go2rtc, mosquitto]
    shm_size: 1gb
    environment:
      FRIGATE_MQTT_PASSWORD: ${MQTT_FRIGATE_PASSWORD:?set it in .env}
      FRIGATE_GO2RTC_PASSWORD: ${GO2RTC_PASSWORD:?set it in .env}
    # Port 5000 has no login, so it stays inside this project's network.
    ports: ["${STAFF_ADDRESS:-127.0.0.1}:8971:8971"]
    # Frigate writes previews and thumbnails even with recording and snapshots off.
    tmpfs: [/media/frigate:size=512m, /tmp/cache:size=512m]
    volumes:
      - ./frigate:/config

  companion:
    <<: [*service, *toolkit]
    profiles: [companion]
    depends_on: [go2rtc, mosquitto]
    read_only: true
    command:
      - vision
      - --site=/site
      - --broker=mqtt://companion@mosquitto
      - --rtsp=rtsp://docent@go2rtc:8554
    environment:
      DOCENT_MQTT_PASSWORD: ${MQTT_COMPANION_PASSWORD:?set it in .env}
      DOCENT_RTSP_PASSWORD: ${GO2RTC_PASSWORD:?set it in .env}
    volumes:
      - ./config/docent:/site:ro

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command: [--config.file=/docent/prometheus.yaml, --storage.tsdb.path=/prometheus]
    volumes:
      - ./monitoring:/docent:ro
      - prometheus:/prometheus

  loki:
    <<: *service
    profiles: [monitoring]
    image: grafana/loki:3.5.0
    command:
      - -config.file=/etc/loki/local-config.yaml
      - -store.retention=168h
      - -compactor.retention-enabled=true
      - -compactor.delete-request-store=filesystem
      - -reporting.enabled=false
    volumes:
      - loki:/loki

  alloy:
    <<: *service
    profiles: [monitoring]
    image: grafana/alloy:v1.10.0
    command: [run, --disable-reporting, /config.alloy]
    volumes:
      - ./monitoring/config.alloy:/config.alloy:ro
      - ./config:/config:ro

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["${STAFF_ADDRESS:-127.0.0.1}:3000:3000"]
    volumes:
      - ./deploy/grafana/datasources.yaml:/etc/grafana/provisioning/datasources/docent.yaml:ro
      - ./deploy/grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/docent.yaml:ro
      - ./monitoring/grafana.json:/docent/grafana.json:ro

volumes:
  loki:
  prometheus:
