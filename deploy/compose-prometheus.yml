# For the monitoring profile of docker-compose.yml.
global:
  scrape_interval: 30s
  evaluation_interval: 30s
rule_files: [/etc/prometheus/alerts.yml]
scrape_configs:
  - job_name: andes
    authorization:
      credentials_file: /run/secrets/telemetry__metrics_secret
    # By name, so that a service with no replica left is reported as down and does not merely vanish.
    static_configs:
      - targets:
          - pricing:8400
          - inventory:8400
          - payments:8400
          - webhooks:8400
          - flows:8400
          - operations:8400
          - erp:8400
          - wms:8400
          - oms:8400
          - crm:8400
          - files:8400
    # For a service with replicas, which Docker's name server lists.
    dns_sd_configs:
      - {names: [orders], type: A, port: 8400}
