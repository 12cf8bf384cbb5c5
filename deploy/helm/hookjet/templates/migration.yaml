{{- define "hookjet.migration" }}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "hookjet.metadata" . | nindent 2 }}
spec:
  activeDeadlineSeconds: {{ .values.deadlineSeconds }}
  template: {{- include "hookjet.pod" . | nindent 4 }}
{{- end }}

{{- if .Values.migration.enabled }}
{{- $job := dict "root" . "app" "migrate" "values" .Values.migration }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $stopsFirst := not (empty (include "hookjet.stopsFirst" .)) }}
{{- include "hookjet.migration" (merge (dict "suffix" "migrate" "annotations" $hook "onlyCheck" $stopsFirst) $job) }}
{{- if $stopsFirst }}
{{- /* No hook, so that it runs beside the Deployments: it waits for the old pods, and the new for it. */}}
{{- include "hookjet.migration" (merge (dict "suffix" (printf "schema-%d" .Release.Revision)) $job) }}
{{- end }}
{{- end }}
