apiVersion: v2
name: hookjet
description: A self-hosted engine that sends your product's webhooks
type: application
version: 0.2.0
appVersion: 0.2.0
# The API's preStop hook uses the `sleep` action, which is on by default from 1.30.
kubeVersion: '>=1.30.0-0'
keywords: [webhooks, nats, jetstream]
