# The demo server fills in the names in capitals.
global:
  # Short, so that the charts have something to show within seconds.
  scrape_interval: 2s
  evaluation_interval: 2s

rule_files: [rules.yml]

alerting:
  alertmanagers:
    - static_configs: [{ targets: [ALERTMANAGER_ADDRESS] }]

scrape_configs:
  - job_name: node
    static_configs: [{ targets: [NODE_EXPORTER_ADDRESS], labels: { instance: localhost } }]
  - job_name: prometheus
    static_configs: [{ targets: [PROMETHEUS_ADDRESS], labels: { instance: localhost } }]
  - job_name: alertmanager
    static_configs: [{ targets: [ALERTMANAGER_ADDRESS], labels: { instance: localhost } }]
