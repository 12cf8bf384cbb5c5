{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
{{- $disabled := .disabledAlerts }}
{{- $source := $.Files.Get "alerts.yaml"
  | replace `job="hookjet"` (include "hookjet.series" $)
  | replace "docs/runbook.md" .runbookUrl
  | fromYaml }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "hookjet.metadata" (dict "root" $ "labels" .labels) | nindent 2 }}
spec:
  groups:
    {{- range $source.groups }}
    {{- $rules := list }}
    {{- range .rules }}
    {{- if not (has .alert $disabled) }}
    {{- $rules = append $rules . }}
    {{- end }}
    {{- end }}
    - name: {{ .name }}
      rules: {{- toYaml $rules | nindent 8 }}
    {{- end }}
{{- end }}
{{- end }}
