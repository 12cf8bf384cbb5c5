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
    {{- if $.Values.relay.enabled }}
    - from:
        - podSelector:
            matchLabels: {{- include "hookjet.appSelector" (dict "root" $ "app" "relay") | nindent 14 }}
      ports: [{ port: http }]
    {{- end }}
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
{{- if $.Values.relay.enabled }}
{{- if not .outbox.to }}
{{- fail "relay.enabled needs networkPolicy.outbox.to, which says where the outbox's database is" }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "hookjet.metadata" (dict "root" $ "suffix" "relay") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "hookjet.appSelector" (dict "root" $ "app" "relay") | nindent 6 }}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {{- include "hookjet.appSelector" (dict "root" $ "app" "api") | nindent 14 }}
      ports: [{ port: http }]
    - to: {{- toYaml .outbox.to | nindent 8 }}
      ports:
        {{- range .outbox.ports }}
        - port: {{ . }}
        {{- end }}
{{- end }}
{{- if .publicEgress }}
{{- /* What the address guard refuses. deploy/check compares the two. */}}
{{- $closedV4 := list
  "0.0.0.0/8" "10.0.0.0/8" "100.64.0.0/10" "127.0.0.0/8" "168.63.129.16/32" "169.254.0.0/16"
  "172.16.0.0/12" "192.0.0.0/24" "192.0.2.0/24" "192.31.196.0/24" "192.52.193.0/24"
  "192.88.99.0/24" "192.168.0.0/16" "192.175.48.0/24" "198.18.0.0/15" "198.51.100.0/24"
  "203.0.113.0/24" "224.0.0.0/3" }}
{{- $closedV6 := list "2001::/23" "2001:db8::/32" "2002::/16" "2620:4f:8000::/48" "3fff::/20" }}
{{- range .clusterNetworks }}
{{- if not (contains ":" .) }}
{{- $closedV4 = append $closedV4 . }}
{{- else if regexMatch "^[23][0-9A-Fa-f]{3}:" . }}
{{- $closedV6 = append $closedV6 . }}
{{- end }}
{{- end }}
---
# The API sends challenges and tests to customers, and a worker sends mail. Fan-out sends nothing.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "hookjet.metadata" (dict "root" $ "suffix" "customers") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "hookjet.selector" $ | nindent 6 }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [api, worker, delivery] }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: {{- toYaml $closedV4 | nindent 14 }}
        - ipBlock:
            cidr: 2000::/3
            except: {{- toYaml $closedV6 | nindent 14 }}
        # NAT64, by which an IPv6-only cluster reaches IPv4: the same ranges are closed inside it.
        - ipBlock:
            cidr: 64:ff9b::/96
            except:
              {{- range $closedV4 }}
              {{- $n := regexSplit "[./]" . -1 }}
              {{- $high := add (mul (atoi (index $n 0)) 256) (atoi (index $n 1)) }}
              {{- $low := add (mul (atoi (index $n 2)) 256) (atoi (index $n 3)) }}
              {{- /* Kubernetes wants the canonical form, in which :: takes in all the zeros after it. */}}
              {{- $tail := regexReplaceAll "^0:0?" (printf "%x:%x" $high $low) "" }}
              - {{ printf "64:ff9b::%s/%d" $tail (add 96 (atoi (index $n 4))) }}
              {{- end }}
{{- end }}
{{- end }}
{{- end }}
