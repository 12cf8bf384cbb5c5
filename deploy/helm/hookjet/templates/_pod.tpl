{{/* The pod template of an app or of the migration. Takes (dict "root" $ "app" NAME "values" ITS_VALUES), and optionally "onlyCheck". */}}
{{- define "hookjet.pod" -}}
{{- $root := .root -}}
{{- $pod := mergeOverwrite (deepCopy $root.Values.pods) .values.pod -}}
{{- $secretFiles := include "hookjet.secretFiles" . | fromYaml -}}
{{- /* The API serves on for this long, while Services and ingresses stop sending to it. */ -}}
{{- $unlistSeconds := ternary 5 0 (eq .app "api") -}}
{{- /* After the drain, connections close and spans are flushed. */ -}}
{{- $closeSeconds := 10 -}}
metadata:
  labels:
    {{- include "hookjet.appSelector" . | nindent 4 }}
    {{- with $pod.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- with $pod.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  automountServiceAccountToken: false
  # Service links would set HOOKJET_HTTP_PORT and HOOKJET_GRPC_PORT to tcp:// addresses.
  enableServiceLinks: false
  terminationGracePeriodSeconds: {{ add $unlistSeconds $root.Values.stopTimeoutSeconds $closeSeconds }}
  {{- if eq .app "migrate" }}
  restartPolicy: Never
  {{- else }}
  {{- $ownPods := dict "labelSelector" (dict "matchLabels" (include "hookjet.appSelector" . | fromYaml)) }}
  topologySpreadConstraints:
    {{- range $pod.topologySpreadConstraints }}
    - {{ hasKey . "labelSelector" | ternary . (merge (dict) . $ownPods) | toJson }}
    {{- end }}
  {{- end }}
  {{- range $field, $value := omit $pod "labels" "annotations" "env" "topologySpreadConstraints" }}
  {{- if $value }}
  {{- dict $field $value | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  {{- with $root.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  containers:
    - name: {{ .app }}
      image: "{{ $root.Values.image.repository }}:{{ default $root.Chart.AppVersion $root.Values.image.tag }}"
      imagePullPolicy: {{ $root.Values.image.pullPolicy }}
      command: [node, dist/apps/cli/src/main.js]
      args: [{{ .app }}{{ if and (eq .app "api") $root.Values.worker.enabled }}, --no-worker{{ end }}{{ if eq .app "migrate" }}, --wait, {{ .values.deadlineSeconds }}s{{ if .onlyCheck }}, --check{{ end }}{{ end }}]
      env:
        {{- include "hookjet.environment" . | nindent 8 }}
        {{- with concat $root.Values.pods.env (default list .values.pod.env) }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- if ne .app "migrate" }}
      ports:
        - { name: ops, containerPort: 8472 }
        {{- if eq .app "api" }}
        - { name: http, containerPort: 8470 }
        - { name: grpc, containerPort: 8471 }
        {{- end }}
      startupProbe:
        httpGet: { path: /healthz, port: ops }
        periodSeconds: 2
        failureThreshold: 60
      livenessProbe:
        httpGet: { path: /healthz, port: ops }
        periodSeconds: 10
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        {{- if eq .app "api" }}
        # Ingest works while Postgres is away, so that must not empty the Service.
        httpGet: { path: "/readyz?exclude=postgres", port: ops }
        {{- else }}
        httpGet: { path: /readyz, port: ops }
        {{- end }}
        periodSeconds: 5
        timeoutSeconds: 3
      {{- end }}
      {{- if $unlistSeconds }}
      lifecycle:
        preStop:
          sleep: { seconds: {{ $unlistSeconds }} }
      {{- end }}
      resources: {{- toYaml .values.resources | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
      volumeMounts:
        - { name: tmp, mountPath: /tmp }
        {{- range $name, $_ := $secretFiles }}
        - { name: {{ $name }}, mountPath: /etc/hookjet/{{ $name }}, readOnly: true }
        {{- end }}
  volumes:
    - name: tmp
      emptyDir: { sizeLimit: 64Mi }
    {{- range $name, $source := $secretFiles }}
    - name: {{ $name }}
      secret:
        secretName: {{ quote $source.secret }}
        items:
          {{- range $source.files }}
          - { key: {{ . }}, path: {{ . }} }
          {{- end }}
    {{- end }}
{{- end }}
