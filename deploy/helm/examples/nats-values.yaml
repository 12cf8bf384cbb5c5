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
      # An event is on disk before it is confirmed.
      sync_interval: always
  merge:
    # Room for the largest event together with its envelope.
    max_payload: << 8MB >>
    authorization:
      users:
        - user: hookjet
          password: << $HOOKJET_PASSWORD >>
        # For your services. It can neither read the streams nor see another producer's key.
        - user: producer
          password: << $PRODUCER_PASSWORD >>
          permissions:
            publish: [hookjet.publish, 'hookjet.sources.>']
            subscribe: ['_INBOX.>']

container:
  env:
    GOMEMLIMIT: 6GiB
    HOOKJET_PASSWORD:
      valueFrom:
        secretKeyRef: { name: hookjet, key: nats-token }
    PRODUCER_PASSWORD:
      valueFrom:
        secretKeyRef: { name: hookjet, key: nats-producer-password }
  merge:
    resources:
      requests: { cpu: '2', memory: 8Gi }
      limits: { cpu: '2', memory: 8Gi }

podTemplate:
  topologySpreadConstraints:
    kubernetes.io/hostname:
      maxSkew: 1
      whenUnsatisfiable: DoNotSchedule
