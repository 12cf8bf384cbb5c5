{{/*
Not empty if every old pod must stop before the migration. The apps of 0.1 set aside for good what
later ones write, so the two never run together.
*/}}
{{- define "hookjet.stopsFirst" -}}
{{- if .Values.migration.stopFirst }}true{{ end }}
{{- range list "api" "fanout" "delivery" }}
{{- $live := lookup "apps/v1" "Deployment" $.Release.Namespace (printf "%s-%s" (include "hookjet.name" $) .) }}
{{- if dig "metadata" "labels" "helm.sh/chart" "" $live | hasPrefix "hookjet-0.1." }}true{{ end }}
{{- end }}
{{- end }}
