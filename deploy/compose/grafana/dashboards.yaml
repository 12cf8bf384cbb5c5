apiVersion: 1
providers:
  - name: hookjet
    folder: Hookjet
    type: file
    options: { path: /etc/grafana/dashboards }
