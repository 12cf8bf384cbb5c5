{{- if .Values.migration.enabled }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $context := dict "root" . "app" "migrate" "suffix" "migrate" "values" .Values.migration "annotations" $hook }}
apiVersion: batch/v1
kind: Job
metadata: {{- include "hookjet.metadata" $context | nindent 2 }}
spec:
  activeDeadlineSeconds: {{ .Values.migration.deadlineSeconds }}
  template: {{- include "hookjet.pod" $context | nindent 4 }}
{{- end }}
