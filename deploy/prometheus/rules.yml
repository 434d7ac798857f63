# docs/alerts.md says what each alert means and what to do.
# One job is one installation. Its nodes all report the same gauges of the
# database, so those take max; each counts its own work, so counters take sum.
groups:
  - name: postrider
    rules:
      - alert: PostriderNodeDown
        expr: up{job=~"postrider.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Prometheus cannot scrape {{ $labels.instance }}."

      - alert: PostriderMetricsMissing
        expr: absent(postrider_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No Postrider node is being scraped."

      - alert: PostriderDatabaseUnreachable
        expr: postrider_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Postgres."

      - alert: PostriderNoWorkers
        expr: max by (job) (postrider_workers) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No worker is running, so nothing is delivered."

      - alert: PostriderDeliveriesLate
        expr: max by (job) (postrider_oldest_due_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A healthy endpoint has a delivery that is {{ $value | humanizeDuration }} overdue."

      - alert: PostriderSendingPaused
        expr: max by (job) (postrider_pauses) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Some sending has been paused for an hour."

      # 80% of the default POSTRIDER_MAX_BACKLOG: change both together.
      - alert: PostriderBacklogHigh
        expr: max by (job) (postrider_backlog) > 8000000
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanize }} deliveries are pending."

      - alert: PostriderPublishesDeferred
        expr: |-
          sum by (job) (rate(postrider_publishes_total{result="deferred"}[5m]))
          / sum by (job) (rate(postrider_publishes_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of events are answered 429 or 503."

      - alert: PostriderPublishesRefused
        expr: |-
          sum by (job) (rate(postrider_publishes_total{result="refused"}[5m]))
          / sum by (job) (rate(postrider_publishes_total[5m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of events are refused as invalid."

      # Below one attempt a second, a single broken endpoint would be most of them.
      - alert: PostriderAttemptsFailing
        expr: |-
          sum by (job) (rate(postrider_attempts_total{verdict=~"retry|dead"}[5m]))
          / sum by (job) (rate(postrider_attempts_total[5m])) > 0.25
          and sum by (job) (rate(postrider_attempts_total[5m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of attempts fail."

      - alert: PostriderBreakersOpen
        expr: max by (job) (postrider_open_breakers) >= 5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} endpoints have an open circuit breaker."

      - alert: PostriderDeadLettersGrowing
        expr: max by (job) (postrider_dead_letters) - max by (job) (postrider_dead_letters offset 1h) >= 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "There are {{ $value }} more dead letters than an hour ago."

      - alert: PostriderSuspectDeliveries
        expr: max by (job) (postrider_suspect_deliveries) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} deliveries got a 409 that no earlier attempt explains."

      - alert: PostriderOutboxBehind
        expr: max by (job) (postrider_outbox_events) > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "At least {{ $value }} events published by SQL wait in the outbox."

      - alert: PostriderOutboxRefusals
        expr: max by (job) (postrider_refusals) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} events published by SQL were refused."
