# Values for the official NATS chart (1.x or later): three servers on three nodes.
config:
  cluster:
    enabled: true
    replicas: 3
  jetstream:
    enabled: true
    fileStore:
      pvc:
        size: 100Gi
  merge:
    # Room for the largest event together with its envelope.
    max_payload: << 8MB >>
    authorization:
      token: << $TOKEN >>

container:
  env:
    GOMEMLIMIT: 6GiB
    TOKEN:
      valueFrom:
        secretKeyRef: { name: hookjet, key: nats-token }
  merge:
    resources:
      requests: { cpu: '2', memory: 8Gi }
      limits: { cpu: '2', memory: 8Gi }

podTemplate:
  topologySpreadConstraints:
    kubernetes.io/hostname:
      maxSkew: 1
      whenUnsatisfiable: DoNotSchedule
