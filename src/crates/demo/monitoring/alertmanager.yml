route:
  receiver: nobody
  group_by: [alertname]

receivers:
  - name: nobody
