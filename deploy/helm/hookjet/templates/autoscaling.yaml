{{- /* Work that more replicas would speed up. What waits for a customer's endpoint is not. */}}
{{- $series := include "hookjet.series" . }}
{{- $backlogs := dict
  "fanout" (dict "type" "AverageValue" "query" (printf "sum(hookjet_fanout_lag_messages{%s})" $series))
  "delivery" (dict "type" "Value" "query" (printf "max(hookjet_dispatch_lag_seconds{%s})" $series)) }}
{{- /* Each change moves partitions, so come down one replica at a time. */}}
{{- $behavior := dict "scaleDown" (dict "stabilizationWindowSeconds" 300 "policies" (list (dict "type" "Pods" "value" 1 "periodSeconds" 60))) }}
{{- $authModes := .Values.keda.authModes | default list }}
{{- if and .Values.keda.enabled .Values.keda.authenticationRef (not $authModes) }}
{{- fail "keda.authenticationRef needs keda.authModes, such as [bearer]: without it KEDA sends Prometheus no credentials" }}
{{- end }}
{{- if and .Values.keda.enabled $authModes (not .Values.keda.authenticationRef) }}
{{- fail "keda.authModes needs keda.authenticationRef, which holds the credentials" }}
{{- end }}
{{- range $app, $values := pick .Values "api" "fanout" "delivery" (ternary "worker" "" .Values.worker.enabled) }}
{{- with $values.autoscaling }}
{{- if .enabled }}
{{- $backlog := get $backlogs $app }}
{{- if gt (int .minReplicas) (int .maxReplicas) }}
{{- fail (printf "%s.autoscaling.minReplicas is above maxReplicas" $app) }}
{{- end }}
{{- if and (ne $app "api") (gt (int .maxReplicas) (int $.Values.nats.partitions)) }}
{{- fail (printf "%s.autoscaling.maxReplicas is above nats.partitions: the extra replicas would have no work" $app) }}
{{- end }}
---
{{- if and $backlog $.Values.keda.enabled }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "hookjet.metadata" (dict "root" $ "suffix" $app) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "hookjet.name" $ }}-{{ $app }}
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior: {{- toYaml $behavior | nindent 8 }}
  triggers:
    - type: cpu
      metricType: Utilization
      metadata:
        value: {{ quote .cpuUtilization }}
    - type: prometheus
      metricType: {{ $backlog.type }}
      metadata:
        serverAddress: {{ quote $.Values.keda.prometheusUrl }}
        query: {{ quote $backlog.query }}
        threshold: {{ int .backlogTarget | quote }}
        {{- with without $authModes "podIdentity" }}
        authModes: {{ join "," . | quote }}
        {{- end }}
      {{- with $.Values.keda.authenticationRef }}
      authenticationRef:
        name: {{ quote . }}
      {{- end }}
{{- else }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "hookjet.metadata" (dict "root" $ "suffix" $app) | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "hookjet.name" $ }}-{{ $app }}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  behavior: {{- toYaml $behavior | nindent 4 }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ .cpuUtilization }} }
{{- end }}
{{- end }}
{{- end }}
{{- end }}
