{{- range $port, $service := .Values.service }}
---
apiVersion: v1
kind: Service
metadata: {{- include "hookjet.metadata" (dict "root" $ "suffix" $port "annotations" $service.annotations) | nindent 2 }}
spec:
  type: {{ $service.type }}
  selector: {{- include "hookjet.appSelector" (dict "root" $ "app" "api") | nindent 4 }}
  ports:
    - name: {{ $port }}
      port: {{ $service.port }}
      targetPort: {{ $port }}
      appProtocol: {{ eq $port "grpc" | ternary "kubernetes.io/h2c" "http" }}
{{- end }}
---
# Lists every app's pods for Prometheus, ready or not.
apiVersion: v1
kind: Service
metadata: {{- include "hookjet.metadata" (dict "root" . "suffix" "ops" "labels" (dict "app.kubernetes.io/component" "ops")) | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "hookjet.selector" . | nindent 4 }}
  ports:
    - { name: ops, port: 8472, targetPort: ops }
