# Compose loads this file as it is. The chart narrows each job matcher to its own release.
# `critical` pages. A broken endpoint may fire only the warnings that name its workspace.
groups:
  - name: hookjet
    rules:
      - alert: HookjetAppDown
        expr: |
          max by (namespace, app) (up{job="hookjet"}) == 0
          or absent(up{job="hookjet",app="api"})
          or absent(up{job="hookjet",app="fanout"})
          or absent(up{job="hookjet",app="delivery"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.app }} answers.
          runbook_url: docs/runbook.md#hookjetappdown

      - alert: HookjetReplicaDown
        expr: up{job="hookjet"} == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A replica of {{ $labels.app }} does not answer.
          runbook_url: docs/runbook.md#hookjetreplicadown

      - alert: HookjetBrokerUnreachable
        expr: count by (namespace) (hookjet_broker_connected{job="hookjet"} == 0)
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: 'Replicas that cannot reach NATS: {{ $value }}.'
          runbook_url: docs/runbook.md#hookjetbrokerunreachable

      - alert: HookjetDatabaseUnreachable
        expr: count by (namespace) (hookjet_database_connected{job="hookjet"} == 0)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'Replicas that cannot reach Postgres: {{ $value }}.'
          runbook_url: docs/runbook.md#hookjetdatabaseunreachable

      - alert: HookjetPartitionsUnheld
        expr: |
          sum by (namespace, role) (hookjet_partitions_held{job="hookjet",role=~"fanout|delivery"})
          < on (namespace) group_left ()
          max by (namespace) (hookjet_partitions{job="hookjet"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: Some partitions have no {{ $labels.role }} replica.
          runbook_url: docs/runbook.md#hookjetpartitionsunheld

      - alert: HookjetEventsRefused
        expr: |
          sum by (namespace, code) (
            rate(hookjet_events_refused_total{job="hookjet",code=~".+_UNAVAILABLE|BROKER_FULL|INTERNAL_ERROR"}[2m])
          ) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Valid events are being refused with {{ $labels.code }}.
          runbook_url: docs/runbook.md#hookjeteventsrefused

      - alert: HookjetEventsLost
        expr: |
          count by (namespace) (
            increase(hookjet_refusals_lost_total{job="hookjet"}[30m]) > 0
            or (hookjet_refusals_lost_total{job="hookjet"} > 0 unless hookjet_refusals_lost_total{job="hookjet"} offset 30m)
          )
        labels: { severity: critical }
        annotations:
          summary: Events that were published with no reply were refused, and could not be kept.
          runbook_url: docs/runbook.md#hookjeteventslost

      - alert: HookjetRefusalsKept
        expr: max by (namespace) (hookjet_refusals_kept{job="hookjet"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Refused events whose producers were not told: {{ $value }}.'
          runbook_url: docs/runbook.md#hookjetrefusalskept

      - alert: HookjetRefusalsNearlyFull
        expr: |
          max by (namespace) (
            hookjet_refusals_kept_bytes{job="hookjet"} / hookjet_refusals_kept_limit_bytes{job="hookjet"}
          ) > 0.8
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Kept refusals take {{ $value | humanizePercentage }} of their room.
          runbook_url: docs/runbook.md#hookjetrefusalsnearlyfull

      - alert: HookjetSourceDown
        expr: max by (namespace, source) (hookjet_source_up{job="hookjet"}) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The source {{ $labels.source }} cannot be read.
          runbook_url: docs/runbook.md#hookjetsourcedown

      # One workspace's ingest limit can cause this, or the relay's lag, so neither pages.
      - alert: HookjetSourceLagging
        expr: max by (namespace, source) (hookjet_source_lag_seconds{job="hookjet"}) > 60
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The source {{ $labels.source }} is {{ $value | humanizeDuration }} behind.
          runbook_url: docs/runbook.md#hookjetsourcelagging

      - alert: HookjetRelayCutOff
        expr: max by (namespace, peer) (hookjet_relay_connected{job="hookjet"}) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No relay can use the {{ $labels.peer }}.
          runbook_url: docs/runbook.md#hookjetrelaycutoff

      - alert: HookjetRelayLagging
        expr: max by (namespace) (hookjet_relay_lag_seconds{job="hookjet"}) > 60
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The oldest row of the outbox has waited {{ $value | humanizeDuration }}.
          runbook_url: docs/runbook.md#hookjetrelaylagging

      - alert: HookjetOutboxRowsStuck
        expr: max by (namespace) (hookjet_relay_stuck_rows{job="hookjet"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Rows of the outbox that can be neither accepted nor kept as refusals: {{ $value }}.'
          runbook_url: docs/runbook.md#hookjetoutboxrowsstuck

      - alert: HookjetFanoutLagging
        expr: max by (namespace) (hookjet_fanout_lag_seconds{job="hookjet"}) > 60
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Fan-out is {{ $value | humanizeDuration }} behind.
          runbook_url: docs/runbook.md#hookjetfanoutlagging

      - alert: HookjetDeliveryLagging
        expr: |
          max by (namespace) (hookjet_dispatch_lag_seconds{job="hookjet"}) > 60
          unless on (namespace) hookjet_suspended{job="hookjet"} == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Delivery is {{ $value | humanizeDuration }} behind.
          runbook_url: docs/runbook.md#hookjetdeliverylagging

      - alert: HookjetLogLagging
        expr: max by (namespace) (hookjet_projection_lag_seconds{job="hookjet"}) > 300
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The delivery log is {{ $value | humanizeDuration }} behind.
          runbook_url: docs/runbook.md#hookjetloglagging

      # With no worker at all, there is no series of leases to compare.
      - alert: HookjetLogStopped
        expr: |
          max by (namespace) (hookjet_partitions{job="hookjet"})
          unless sum by (namespace) (hookjet_partitions_held{job="hookjet",role="projector"})
          >= max by (namespace) (hookjet_partitions{job="hookjet"})
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: In some partitions, no worker is writing the delivery log.
          runbook_url: docs/runbook.md#hookjetlogstopped

      - alert: HookjetBrokerStorageFilling
        expr: |
          max by (namespace) (
            hookjet_broker_storage_bytes{job="hookjet"}
            / (hookjet_broker_storage_limit_bytes{job="hookjet"} > 0)
          ) > 0.6
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The streams take {{ $value | humanizePercentage }} of their storage.
          runbook_url: docs/runbook.md#hookjetbrokerstoragefilling

      - alert: HookjetBrokerStorageNearlyFull
        expr: |
          max by (namespace) (
            hookjet_broker_storage_bytes{job="hookjet"}
            / (hookjet_broker_storage_limit_bytes{job="hookjet"} > 0)
          ) > 0.75
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The streams take {{ $value | humanizePercentage }} of their storage. Ingest stops at 80%.
          runbook_url: docs/runbook.md#hookjetbrokerstoragenearlyfull

      - alert: HookjetHistoryCutShort
        expr: |
          max by (namespace) (hookjet_history_missing_seconds{job="hookjet"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: For lack of storage, the streams keep {{ $value | humanizeDuration }} less history than they should.
          runbook_url: docs/runbook.md#hookjethistorycutshort

      - alert: HookjetScrubbingOverdue
        expr: |
          max by (namespace) (hookjet_unscrubbed_seconds{job="hookjet"}) > 12 * 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Content that was erased {{ $value | humanizeDuration }} ago may still be on NATS's disk.
          runbook_url: docs/runbook.md#hookjetscrubbingoverdue

      # The second clause catches a count that came before the first scrape.
      - alert: HookjetStreamsLost
        expr: |
          count by (namespace) (
            increase(hookjet_streams_lost_total{job="hookjet"}[30m]) > 0
            or (hookjet_streams_lost_total{job="hookjet"} > 0 unless hookjet_streams_lost_total{job="hookjet"} offset 30m)
          )
        labels: { severity: critical }
        annotations:
          summary: NATS came back without our streams. Accepted events may be lost.
          runbook_url: docs/runbook.md#hookjetstreamslost

      - alert: HookjetMessagesSetAside
        expr: |
          count by (namespace, stream) (
            increase(hookjet_set_aside_total{job="hookjet"}[30m]) > 0
            or (hookjet_set_aside_total{job="hookjet"} > 0 unless hookjet_set_aside_total{job="hookjet"} offset 30m)
          )
        labels: { severity: warning }
        annotations:
          summary: A message in {{ $labels.stream }} could not be processed and was set aside.
          runbook_url: docs/runbook.md#hookjetmessagessetaside

      # Bad data is set aside, which has its own alert. Work that stays stuck keeps counting.
      - alert: HookjetWorkHeldUp
        expr: |
          count by (namespace, app, kind) (
            increase(hookjet_faults_total{job="hookjet",kind!="bad_data"}[5m]) > 0
          )
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: In {{ $labels.app }}, work keeps meeting an error that waiting will not mend ({{ $labels.kind }}).
          runbook_url: docs/runbook.md#hookjetworkheldup

      - alert: HookjetFaults
        expr: |
          count by (namespace, app, kind) (
            increase(hookjet_faults_total{job="hookjet"}[30m]) > 0
            or (hookjet_faults_total{job="hookjet"} > 0 unless hookjet_faults_total{job="hookjet"} offset 30m)
          )
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.app }} met an error that is no outage ({{ $labels.kind }}).'
          runbook_url: docs/runbook.md#hookjetfaults

      # On a quiet night a few dead endpoints look the same, so this one does not page.
      - alert: HookjetNoEndpointAnswers
        expr: |
          sum by (namespace) (rate(hookjet_attempts_total{job="hookjet"}[10m])) > 0
          and count by (namespace) (
            max by (namespace, workspace) (hookjet_worst_endpoint_failures{job="hookjet"}) > 0
          ) >= 3
          unless sum by (namespace) (
            rate(hookjet_attempts_total{job="hookjet",outcome="succeeded"}[10m])
            or rate(hookjet_attempts_total{job="hookjet",error_code=~"http_.+"}[10m])
          ) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No attempt gets an HTTP answer, in several workspaces. The way out may be broken.
          runbook_url: docs/runbook.md#hookjetnoendpointanswers

      - alert: HookjetApiErrors
        expr: |
          sum by (namespace) (rate(hookjet_http_requests_total{job="hookjet",status="500"}[5m]))
          / sum by (namespace) (rate(hookjet_http_requests_total{job="hookjet"}[5m]))
          > 0.02
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of management requests end in 500.'
          runbook_url: docs/runbook.md#hookjetapierrors

      - alert: HookjetNoticesStuck
        expr: max by (namespace) (hookjet_notices_waiting{job="hookjet"}) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: Notices about disabled endpoints have waited for an hour.
          runbook_url: docs/runbook.md#hookjetnoticesstuck

      - alert: HookjetWorkspaceFillsStorage
        expr: |
          sum by (namespace, workspace) (hookjet_busiest_workspace_storage_bytes{job="hookjet"})
          / on (namespace) group_left ()
          max by (namespace) (hookjet_broker_storage_limit_bytes{job="hookjet"} > 0)
          > 1 / 3
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The backlog of workspace {{ $labels.workspace }} takes {{ $value | humanizePercentage }} of the broker's storage.
          runbook_url: docs/runbook.md#hookjetworkspacefillsstorage

      - alert: HookjetWorkspaceBacklogged
        expr: |
          sum by (namespace, workspace) (hookjet_busiest_workspace_backlog{job="hookjet"}) > 100000
          unless on (namespace) hookjet_suspended{job="hookjet"} == 1
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: Workspace {{ $labels.workspace }} has had a large backlog for an hour, now {{ $value | humanize }} deliveries.
          runbook_url: docs/runbook.md#hookjetworkspacebacklogged

      # It pages, since it silences the alerts that would otherwise say that nothing is sent.
      - alert: HookjetLeftSuspended
        expr: max by (namespace) (hookjet_suspended{job="hookjet"}) == 1
        for: 1h
        labels: { severity: critical }
        annotations:
          summary: The whole installation has been suspended for an hour. No webhook is sent.
          runbook_url: docs/runbook.md#hookjetleftsuspended
