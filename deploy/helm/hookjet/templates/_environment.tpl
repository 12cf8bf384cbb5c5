{{/* Takes (dict "root" $ "app" NAME). */}}
{{- define "hookjet.environment" -}}
{{- $values := .root.Values -}}
- name: POD_IP
  valueFrom:
    fieldRef: { fieldPath: status.podIP }
- name: HOOKJET_HOST
  value: {{ $values.listenAddress | quote }}
- name: HOOKJET_STOP_TIMEOUT
  value: {{ $values.stopTimeoutSeconds }}s
{{- include (ternary "hookjet.relayEnvironment" "hookjet.appEnvironment" (eq .app "relay")) . }}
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

{{/* A relay is a producer: it gets none of the installation's own secrets. */}}
{{- define "hookjet.relayEnvironment" -}}
{{- $values := .root.Values }}
- name: HOOKJET_OPS_PORT
  value: "8472"
- name: HOOKJET_URL
  value: {{ default (printf "http://%s-http:%d" (include "hookjet.name" .root) (int $values.service.http.port)) $values.relay.apiUrl | quote }}
{{ include "hookjet.secretVariable" (list "HOOKJET_KEY" $values.secrets.relayKey false) }}
{{ include "hookjet.postgresUrl" (list "outbox" $values.secrets.outboxUrl $values.relay.caSecret) }}
{{- end }}

{{- define "hookjet.appEnvironment" -}}
{{- $values := .root.Values -}}
{{- $secrets := $values.secrets -}}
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
- name: OTEL_SERVICE_NAME
  value: hookjet-{{ .app }}
{{ include "hookjet.secretVariable" (list "HOOKJET_NATS_URL" $secrets.natsUrl false) }}
{{ include "hookjet.postgresUrl" (list "database" $secrets.databaseUrl $values.database.caSecret) }}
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
{{- end }}

{{/* Takes (list "database"-OR-"outbox" REFERENCE CA_SECRET). */}}
{{- define "hookjet.postgresUrl" -}}
{{- $name := upper (first .) -}}
{{- if last . -}}
{{ include "hookjet.secretVariable" (list (printf "%s_ADDRESS" $name) (index . 1) false) }}
- name: HOOKJET_{{ $name }}_URL
  value: $({{ $name }}_ADDRESS)?sslmode=verify-full&sslrootcert=/etc/hookjet/{{ first . }}-ca/ca.crt
{{- else -}}
{{ include "hookjet.secretVariable" (list (printf "HOOKJET_%s_URL" $name) (index . 1) false) }}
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
{{- $values := .root.Values }}
{{- if eq .app "relay" }}
{{- with $values.relay.caSecret }}
outbox-ca: { secret: {{ quote . }}, files: [ca.crt] }
{{- end }}
{{- else }}
{{- with $values.nats.credentialsSecret }}
nats-credentials: { secret: {{ quote . }}, files: [nats.creds] }
{{- end }}
{{- with $values.nats.caSecret }}
nats-ca: { secret: {{ quote . }}, files: [ca.crt] }
{{- end }}
{{- with $values.nats.clientCertificateSecret }}
nats-client: { secret: {{ quote . }}, files: [tls.crt, tls.key] }
{{- end }}
{{- with $values.database.caSecret }}
database-ca: { secret: {{ quote . }}, files: [ca.crt] }
{{- end }}
{{- end }}
{{- with $values.extraCaSecret }}
extra-ca: { secret: {{ quote . }}, files: [ca.crt] }
{{- end }}
{{- end }}
