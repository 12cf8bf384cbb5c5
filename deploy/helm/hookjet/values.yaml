# Replaces the release's name in the names of resources.
fullnameOverride: ''

image:
  # Build deploy/Dockerfile and push it to your own registry.
  repository: hookjet
  # The chart's appVersion when empty.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# Where each secret setting is, in Secrets that exist before the install. The chart creates none,
# so that no key passes through Helm's release records.
secrets:
  natsUrl: { name: hookjet, key: nats-url }
  databaseUrl: { name: hookjet, key: database-url }
  operatorKey: { name: hookjet, key: operator-key }
  secretsKey: { name: hookjet, key: secrets-key }
  # These three may be absent.
  previousSecretsKeys: { name: hookjet, key: previous-secrets-keys }
  smtpUrl: { name: hookjet, key: smtp-url }
  proxyUrl: { name: hookjet, key: proxy-url }
  # Only for the relay: the database that has the outbox, and a producer key.
  outboxUrl: { name: hookjet, key: outbox-url }
  relayKey: { name: hookjet, key: relay-key }

nats:
  # Copies of each stream. Unset, it is 3 on a cluster of three or more, and is never lowered.
  streamReplicas: null
  # Fixed by the first install. Also the most fan-out, delivery or worker replicas that can have work.
  partitions: 16
  # How long NATS keeps finished history, such as 7d. Empty, it is the longest log_retention in use.
  history: ''
  # Names of Secrets: one with `nats.creds`, one with `ca.crt`, one with `tls.crt` and `tls.key`.
  credentialsSecret: ''
  caSecret: ''
  clientCertificateSecret: ''

database:
  # A Secret with `ca.crt`. Turns on verified TLS; the URL must then have no query string.
  caSecret: ''

# A Secret with `ca.crt`: private authorities to trust for endpoints, mail and the collector.
extraCaSecret: ''

# Any other setting from docs/configuration.md, such as HOOKJET_PUBLIC_URL or HOOKJET_NAMESPACE.
settings: {}

# `::` on an IPv6 cluster. `$(POD_IP)` is the pod's own address, which rules out port-forward.
listenAddress: 0.0.0.0

# How long a stopping pod may drain. The grace period is worked out from it.
stopTimeoutSeconds: 20

api:
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 768Mi }
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 8
    cpuUtilization: 70
  disruptionBudget: { enabled: true, maxUnavailable: 1 }
  # Added to, or replacing, those under `pods`.
  pod: {}

# Writes the delivery log, and runs retention, notices and recoveries. While this is off, each API
# pod hosts a worker.
worker:
  enabled: false
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 768Mi }
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 8
    cpuUtilization: 70
  disruptionBudget: { enabled: true, maxUnavailable: 1 }
  pod: {}

fanout:
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 768Mi }
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 8
    cpuUtilization: 70
    # With KEDA: unread messages of accepted events for each replica.
    backlogTarget: 1000
  disruptionBudget: { enabled: true, maxUnavailable: 1 }
  pod: {}

delivery:
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 384Mi }
    limits: { memory: 1Gi }
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 16
    cpuUtilization: 70
    # With KEDA: the age, in seconds, of the oldest dispatched work that nobody has picked up.
    backlogTarget: 5
  disruptionBudget: { enabled: true, maxUnavailable: 1 }
  pod: {}

# Publishes the rows of the table hookjet_outbox in a database of yours. See docs/outbox.md.
relay:
  enabled: false
  # One works at a time, and the others stand by.
  replicas: 2
  # This release's HTTP Service when empty.
  apiUrl: ''
  # As database.caSecret, for the outbox's database.
  caSecret: ''
  resources:
    requests: { cpu: 100m, memory: 192Mi }
    limits: { memory: 512Mi }
  disruptionBudget: { enabled: true, maxUnavailable: 1 }
  pod: {}

# `hookjet migrate`, as a hook before each install and upgrade.
migration:
  enabled: true
  deadlineSeconds: 600
  # Stops the old pods before the migration, as an upgrade from 0.1 needs. Helm finds that out by
  # itself; set it for that one upgrade with a tool that only renders the chart, such as Argo CD.
  stopFirst: false
  resources:
    requests: { cpu: 100m, memory: 192Mi }
    limits: { memory: 512Mi }
  pod: {}

# For every pod.
pods:
  annotations: {}
  labels: {}
  env: []
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # One with no labelSelector counts the app's own pods.
  topologySpreadConstraints:
    - { maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway }
  priorityClassName: ''
  serviceAccountName: ''
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    seccompProfile: { type: RuntimeDefault }

# Scales fan-out and delivery on backlog as well as CPU, where their autoscaling is enabled.
keda:
  enabled: false
  prometheusUrl: ''
  # The name of a TriggerAuthentication, if Prometheus needs one.
  authenticationRef: ''
  # What that holds, required with it: bearer, basic, tls, custom or oauth, or else podIdentity.
  authModes: []

service:
  http: { type: ClusterIP, port: 8470, annotations: {} }
  grpc: { type: ClusterIP, port: 8471, annotations: {} }

ingress:
  http: { enabled: false, className: '', host: '', tlsSecret: '', annotations: {} }
  grpc: { enabled: false, className: '', host: '', tlsSecret: '', annotations: {} }

# Lets the pods reach DNS, the two stores and public addresses, and nothing else in the cluster.
networkPolicy:
  enabled: false
  # Peers, as in a NetworkPolicy. An empty list means anyone.
  apiFrom: []
  metricsFrom: []
  dns:
    ports: [53]
    to:
      - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } }
        podSelector: { matchLabels: { k8s-app: kube-dns } }
  nats:
    ports: [4222]
    to:
      - podSelector: { matchLabels: { app.kubernetes.io/name: nats } }
  database:
    ports: [5432]
    to:
      - podSelector: { matchLabels: { cnpg.io/cluster: hookjet-db } }
  # Where the relay finds the outbox's database. Required with the relay.
  outbox:
    ports: [5432]
    to: []
  # Turn off when all traffic to customers goes through a proxy.
  publicEgress: true
  # Pod, Service and node ranges that lie outside the private ranges, as IPv6 ones often do.
  clusterNetworks: []
  # Whole egress rules, for a mail server, a proxy or a collector in the cluster.
  extraEgress: []

monitoring:
  serviceMonitor: { enabled: false, interval: 15s, labels: {} }
  prometheusRule:
    enabled: false
    labels: {}
    # Where your people can read docs/runbook.md. Alerts link to its sections.
    runbookUrl: docs/runbook.md
    disabledAlerts: []
  # ConfigMaps for Grafana's sidecar.
  dashboards:
    enabled: false
    labels: { grafana_dashboard: '1' }
    annotations: {}
