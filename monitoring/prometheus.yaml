global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - rules.yaml

scrape_configs:
  - job_name: docent
    metrics_path: /api/docent/metrics
    authorization:
      # A long-lived access token. A read-only user's will do.
      credentials_file: token
    static_configs:
      - targets: [homeassistant:8123]
