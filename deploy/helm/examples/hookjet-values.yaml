# Hookjet beside nats-values.yaml and postgres-cluster.yaml, all in one namespace.
secrets:
  databaseUrl: { name: hookjet-db-app, key: uri }

database:
  caSecret: hookjet-db-ca

nats:
  streamReplicas: 3

settings:
  HOOKJET_PUBLIC_URL: https://webhooks.example.com

ingress:
  http:
    enabled: true
    host: webhooks.example.com
    tlsSecret: hookjet-tls

networkPolicy:
  enabled: true
