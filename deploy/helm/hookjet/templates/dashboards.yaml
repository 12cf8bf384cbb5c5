{{- with .Values.monitoring.dashboards }}
{{- if .enabled }}
{{- $dashboards := . }}
{{- range $path, $_ := $.Files.Glob "dashboards/*.json" }}
{{- $name := base $path | trimSuffix ".json" | trimPrefix "hookjet-" }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "hookjet.metadata" (dict "root" $ "suffix" $name "labels" $dashboards.labels "annotations" $dashboards.annotations) | nindent 2 }}
data: {{- ($.Files.Glob $path).AsConfig | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
