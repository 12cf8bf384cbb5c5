{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "hookjet.metadata" (dict "root" $) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "hookjet.selector" $ | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: {{- toYaml .metricsFrom | nindent 8 }}
      ports: [{ port: ops }]
    - from: {{- toYaml .apiFrom | nindent 8 }}
      ports: [{ port: http }, { port: grpc }]
  egress:
    - to: {{- toYaml .dns.to | nindent 8 }}
      ports:
        {{- range .dns.ports }}
        - { port: {{ . }}, protocol: UDP }
        - { port: {{ . }}, protocol: TCP }
        {{- end }}
    {{- range list .nats .database }}
    - to: {{- toYaml .to | nindent 8 }}
      ports:
        {{- range .ports }}
        - port: {{ . }}
        {{- end }}
    {{- end }}
    {{- with .extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- if .publicEgress }}
---
# The API sends challenges and tests to customers. Fan-out sends them nothing.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "hookjet.metadata" (dict "root" $ "suffix" "customers") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "hookjet.selector" $ | nindent 6 }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [api, delivery] }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 0.0.0.0/8
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 127.0.0.0/8
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 224.0.0.0/3
              {{- range .clusterNetworks }}
              {{- if not (contains ":" .) }}
              - {{ . }}
              {{- end }}
              {{- end }}
        - ipBlock:
            # Global unicast, less Teredo and 6to4, which can wrap a private IPv4 address.
            cidr: 2000::/3
            except:
              - 2001::/32
              - 2002::/16
              {{- range .clusterNetworks }}
              {{- if regexMatch "^[23][0-9A-Fa-f]{3}:" . }}
              - {{ . }}
              {{- end }}
              {{- end }}
{{- end }}
{{- end }}
{{- end }}
