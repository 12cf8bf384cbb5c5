{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "hookjet.metadata" (dict "root" $ "labels" .labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "hookjet.appSelector" (dict "root" $ "app" "ops") | nindent 6 }}
  endpoints:
    - port: ops
      path: /metrics
      interval: {{ .interval }}
      relabelings:
        - { action: replace, targetLabel: job, replacement: {{ include "hookjet.name" $ }} }
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
          targetLabel: app
        # The operator labels each target `endpoint`, which would displace our label of that name.
        - { action: labeldrop, regex: endpoint }
{{- end }}
{{- end }}
