{{- range $app, $values := pick .Values "api" "fanout" "delivery" (ternary "worker" "" .Values.worker.enabled) (ternary "relay" "" .Values.relay.enabled) }}
{{- if $values.disruptionBudget.enabled }}
{{- $context := dict "root" $ "app" $app "suffix" $app }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "hookjet.metadata" $context | nindent 2 }}
spec:
  maxUnavailable: {{ $values.disruptionBudget.maxUnavailable }}
  # An outage of a store makes every pod unready, and must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "hookjet.appSelector" $context | nindent 6 }}
{{- end }}
{{- end }}
