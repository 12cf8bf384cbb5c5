{{/* Cut so that the longest suffix still fits in a 63-character name. */}}
{{- define "hookjet.name" -}}
{{- $name := ternary .Release.Name (printf "%s-hookjet" .Release.Name) (contains "hookjet" .Release.Name) -}}
{{- default $name .Values.fullnameOverride | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "hookjet.selector" -}}
app.kubernetes.io/name: hookjet
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes (dict "root" $ "app" NAME). */}}
{{- define "hookjet.appSelector" -}}
{{ include "hookjet.selector" .root }}
app.kubernetes.io/component: {{ .app }}
{{- end }}

{{/* Takes (dict "root" $), and optionally "suffix", "labels" and "annotations". */}}
{{- define "hookjet.metadata" -}}
name: {{ list (include "hookjet.name" .root) .suffix | compact | join "-" }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "hookjet.selector" .root | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
  helm.sh/chart: {{ .root.Chart.Name }}-{{ .root.Chart.Version | replace "+" "_" }}
  {{- with .labels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with .annotations }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The PromQL matchers for this release's series, as its ServiceMonitor labels them. */}}
{{- define "hookjet.series" -}}
job="{{ include "hookjet.name" . }}",namespace="{{ .Release.Namespace }}"
{{- end }}
