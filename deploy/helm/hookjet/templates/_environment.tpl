{{/* Takes (dict "root" $ "app" NAME). */}}
{{- define "hookjet.environment" -}}
{{- $values := .root.Values -}}
{{- $secrets := $values.secrets -}}
- name: POD_IP
  valueFrom:
    fieldRef: { fieldPath: status.podIP }
- name: HOOKJET_HOST
  value: {{ $values.listenAddress | quote }}
{{- with $values.nats.streamReplicas }}
- name: HOOKJET_STREAM_REPLICAS
  value: {{ quote . }}
{{- end }}
- name: HOOKJET_PARTITIONS
  value: {{ $values.nats.partitions | quote }}
{{- with $values.nats.history }}
- name: HOOKJET_HISTORY
  value: {{ quote . }}
{{- end }}
- name: HOOKJET_STOP_TIMEOUT
  value: {{ $values.stopTimeoutSeconds }}s
- name: OTEL_SERVICE_NAME
  value: hookjet-{{ .app }}
{{ include "hookjet.secretVariable" (list "HOOKJET_NATS_URL" $secrets.natsUrl false) }}
{{- if $values.database.caSecret }}
{{ include "hookjet.secretVariable" (list "DATABASE_ADDRESS" $secrets.databaseUrl false) }}
- name: HOOKJET_DATABASE_URL
  value: $(DATABASE_ADDRESS)?sslmode=verify-full&sslrootcert=/etc/hookjet/database-ca/ca.crt
{{- else }}
{{ include "hookjet.secretVariable" (list "HOOKJET_DATABASE_URL" $secrets.databaseUrl false) }}
{{- end }}
{{ include "hookjet.secretVariable" (list "HOOKJET_SECRETS_KEY" $secrets.secretsKey false) }}
{{ include "hookjet.secretVariable" (list "HOOKJET_PREVIOUS_SECRETS_KEYS" $secrets.previousSecretsKeys true) }}
{{- if eq .app "api" }}
{{ include "hookjet.secretVariable" (list "HOOKJET_OPERATOR_KEY" $secrets.operatorKey false) }}
{{- end }}
{{- if eq .app (ternary "worker" "api" $values.worker.enabled) }}
{{ include "hookjet.secretVariable" (list "HOOKJET_SMTP_URL" $secrets.smtpUrl true) }}
{{- end }}
{{- if has .app (list "api" "delivery") }}
{{ include "hookjet.secretVariable" (list "HOOKJET_PROXY_URL" $secrets.proxyUrl true) }}
{{- end }}
{{- if $values.nats.credentialsSecret }}
- name: HOOKJET_NATS_CREDS_FILE
  value: /etc/hookjet/nats-credentials/nats.creds
{{- end }}
{{- if $values.nats.caSecret }}
- name: HOOKJET_NATS_TLS_CA_FILE
  value: /etc/hookjet/nats-ca/ca.crt
{{- end }}
{{- if $values.nats.clientCertificateSecret }}
- name: HOOKJET_NATS_TLS_CERT_FILE
  value: /etc/hookjet/nats-client/tls.crt
- name: HOOKJET_NATS_TLS_KEY_FILE
  value: /etc/hookjet/nats-client/tls.key
{{- end }}
{{- if $values.extraCaSecret }}
- name: NODE_EXTRA_CA_CERTS
  value: /etc/hookjet/extra-ca/ca.crt
{{- end }}
{{- range $name, $value := $values.settings }}
- name: {{ $name }}
  {{- /* Numbers go through JSON, since `quote` alone writes a million as 1e+06. */}}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
{{- end }}
{{- end }}

{{/* Takes (list NAME REFERENCE OPTIONAL). */}}
{{- define "hookjet.secretVariable" -}}
{{- $optional := index . 2 -}}
{{- $name := first . -}}
{{- with index . 1 -}}
- name: {{ $name }}
  valueFrom:
    secretKeyRef: { name: {{ quote .name }}, key: {{ quote .key }}, optional: {{ $optional }} }
{{- end }}
{{- end }}

{{/* The Secrets to mount, by folder. Only the named keys: a CA's Secret often holds its key too. */}}
{{- define "hookjet.secretFiles" -}}
{{- with .Values.nats.credentialsSecret }}
nats-credentials: { secret: {{ quote . }}, files: [nats.creds] }
{{- end }}
{{- with .Values.nats.caSecret }}
nats-ca: { secret: {{ quote . }}, files: [ca.crt] }
{{- end }}
{{- with .Values.nats.clientCertificateSecret }}
nats-client: { secret: {{ quote . }}, files: [tls.crt, tls.key] }
{{- end }}
{{- with .Values.database.caSecret }}
database-ca: { secret: {{ quote . }}, files: [ca.crt] }
{{- end }}
{{- with .Values.extraCaSecret }}
extra-ca: { secret: {{ quote . }}, files: [ca.crt] }
{{- end }}
{{- end }}
