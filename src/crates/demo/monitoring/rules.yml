# The demo server fills in the names in capitals.
groups:
  - name: demo
    rules:
      # Always fires, since the demo's Alertmanager has no receiver that sends anything.
      - alert: AlertsReachNobody
        expr: alertmanager_integrations == 0
        labels: { severity: warning }
        annotations:
          summary: Alertmanager notifies nobody
          description: No receiver on {{ $labels.instance }} has an integration, so alerts show only here.
          runbook_url: http://DEMO_ADDRESS/runbook#AlertsReachNobody

      - alert: CpuSaturated
        expr: 1 - avg by (instance) (rate(node_cpu_seconds_total{mode="idle"}[10s])) > 0.9
        for: 10s
        labels: { severity: warning }
        annotations:
          summary: Every core is busy
          description: The CPUs of {{ $labels.instance }} are {{ $value | humanizePercentage }} busy.
          runbook_url: http://DEMO_ADDRESS/runbook#CpuSaturated

      - alert: TargetDown
        expr: up == 0
        for: 10s
        labels: { severity: critical }
        annotations:
          summary: A target does not answer
          description: Prometheus cannot scrape {{ $labels.job }} on {{ $labels.instance }}.
          runbook_url: http://DEMO_ADDRESS/runbook#TargetDown
