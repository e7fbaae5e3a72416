# Example Prometheus rules, for a scrape job named "squirrel". Adjust the thresholds to your traffic.
# Every node reports the same gauges and counts its own work: hence max for those, sum for these.
groups:
  - name: squirrel
    rules:
      - alert: SquirrelNodeDown
        expr: up{job="squirrel"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: SquirrelStoreRefusesPublishes
        expr: sum(rate(squirrel_publish_refused_total{code=~"store-.*"}[5m])) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Publishes get 503 because the store is down or full.

      - alert: SquirrelPublishesAreSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(squirrel_publish_duration_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: One publish in a hundred takes over half a second.

      - alert: SquirrelReceiverDown
        expr: max by (app, subscription) (squirrel_backing_off) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "The receiver of {{ $labels.app }}/{{ $labels.subscription }} is down; its messages wait."

      - alert: SquirrelBacklogIsOld
        expr: max by (app, subscription) (squirrel_backlog_age_seconds) > 900
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "A message has waited {{ $value | humanizeDuration }} for {{ $labels.app }}/{{ $labels.subscription }}."

      - alert: SquirrelDeadLetters
        expr: max by (app, subscription) (squirrel_dead_letters) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.app }}/{{ $labels.subscription }} has {{ $value }} dead letters to redrive or discard."

      - alert: SquirrelAttemptsFail
        expr: >-
          sum by (app, subscription) (rate(squirrel_failed_total[10m]))
          > 0.25 * sum by (app, subscription) (rate(squirrel_delivered_total[10m])) + 0.1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "Over a fifth of the attempts for {{ $labels.app }}/{{ $labels.subscription }} fail."

      # SQLite only. With PostgreSQL, watch the disk of the database's machine.
      - alert: SquirrelDiskIsFilling
        expr: predict_linear(squirrel_store_free_bytes[6h], 86400) < 0 or squirrel_store_free_bytes < 2 ^ 30
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "The disk of {{ $labels.instance }} is nearly full, or will be full within a day."

      - alert: SquirrelRunsOutOfFiles
        expr: process_files_open_files{job="squirrel"} / process_files_max_files > 0.8
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} uses over 80% of its file descriptors."
