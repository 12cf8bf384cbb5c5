# Every optional part of the chart, turned on.
image: { tag: '1.2.3', pullSecrets: [registry] }
nats:
  streamReplicas: 3
  credentialsSecret: nats-user
  caSecret: nats-ca
  clientCertificateSecret: nats-client
database: { caSecret: database-ca }
extraCaSecret: private-ca
settings:
  HOOKJET_PUBLIC_URL: https://webhooks.example.com
  HOOKJET_NAMESPACE: staging
  HOOKJET_MAX_EVENT_BYTES: 2000000
api:
  autoscaling: { enabled: true }
  disruptionBudget: { maxUnavailable: 25% }
worker:
  enabled: true
  autoscaling: { enabled: true }
relay: { enabled: true, caSecret: outbox-ca }
fanout:
  autoscaling: { enabled: true }
delivery:
  autoscaling: { enabled: true }
  pod:
    nodeSelector: { pool: egress }
    env: [{ name: OTEL_TRACES_SAMPLER, value: parentbased_always_off }]
    topologySpreadConstraints:
      - { maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway }
pods:
  annotations: { example.com/team: platform }
  labels: { team: platform }
  env: [{ name: TZ, value: UTC }]
  tolerations: [{ key: dedicated, operator: Exists }]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{ key: kubernetes.io/os, operator: In, values: [linux] }]
  priorityClassName: system-cluster-critical
  serviceAccountName: default
keda:
  enabled: true
  prometheusUrl: 'http://prometheus:9090'
  authenticationRef: prometheus
  authModes: [tls, bearer]
service:
  grpc: { type: LoadBalancer, annotations: { example.com/internal: 'true' } }
ingress:
  http: { enabled: true, className: public, host: webhooks.example.com, tlsSecret: http-tls }
  grpc: { enabled: true, host: events.example.com, annotations: { example.com/protocol: grpc } }
networkPolicy:
  enabled: true
  apiFrom: [{ namespaceSelector: {} }]
  metricsFrom: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
  outbox: { to: [{ podSelector: { matchLabels: { app: shop-db } } }] }
  clusterNetworks: [34.118.224.0/20, '2600:1f18::/56', 'fd00::/8']
  extraEgress: [{ to: [{ podSelector: { matchLabels: { app: mail } } }], ports: [{ port: 587 }] }]
monitoring:
  serviceMonitor: { enabled: true, labels: { release: prometheus } }
  prometheusRule:
    enabled: true
    runbookUrl: https://wiki.example.com/hookjet
    disabledAlerts: [HookjetNoticesStuck]
  dashboards: { enabled: true, annotations: { grafana_folder: Hookjet } }
