global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: hookjet
    # Compose's DNS lists every replica of a service.
    dns_sd_configs:
      - { names: [api, worker, fanout, delivery], type: A, port: 8472 }
    # The same labels as on Kubernetes, so that dashboards and alerts need no change.
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: app }
      - { target_label: namespace, replacement: compose }
