# For the CloudNativePG operator (1.24 or later). It makes the Secrets hookjet-db-app, which holds
# the URL, and hookjet-db-ca.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: hookjet-db
spec:
  instances: 3
  bootstrap:
    initdb: { database: hookjet, owner: hookjet }
  postgresql:
    # An endpoint whose creation was answered must survive a failover.
    synchronous: { method: any, number: 1 }
    parameters:
      max_connections: '400'
      shared_buffers: 1GB
  storage:
    size: 100Gi
  resources:
    requests: { cpu: '1', memory: 4Gi }
    limits: { memory: 4Gi }
