{{- $stopsFirst := include "hookjet.stopsFirst" . }}
{{- range $app, $values := pick .Values "api" "fanout" "delivery" (ternary "worker" "" .Values.worker.enabled) (ternary "relay" "" .Values.relay.enabled) }}
{{- $context := dict "root" $ "app" $app "suffix" $app "values" $values }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "hookjet.metadata" $context | nindent 2 }}
spec:
  {{- if not (dig "autoscaling" "enabled" false $values) }}
  replicas: {{ $values.replicas }}
  {{- end }}
  strategy:
    {{- if $stopsFirst }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
    {{- end }}
  selector:
    matchLabels: {{- include "hookjet.appSelector" $context | nindent 6 }}
  template: {{- include "hookjet.pod" $context | nindent 4 }}
{{- end }}
