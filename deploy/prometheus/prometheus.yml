# A start for your own Prometheus. List every process, each replica too.
global:
  scrape_interval: 30s
  evaluation_interval: 30s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: andes
    authorization:
      credentials_file: ../../secrets/telemetry__metrics_secret
    static_configs:
      - targets: ['127.0.0.1:8401', '127.0.0.1:8402', '127.0.0.1:8403']
