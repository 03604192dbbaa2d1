# Alert rules for Prometheus. docs/observability.md describes the metrics.
# Every instance reports the same gauges, which is why they are combined with max.
groups:
  - name: payonce
    rules:
      - alert: PayOnceOperationParked
        expr: max by (job) (payonce_operations_parked) > 0
        for: 1m
        labels:
          severity: page
        annotations:
          summary: Money may be stuck. An operation waits for an operator.
          action: Run "payonce keys list --parked", and follow the runbook in docs/operations.md.

      - alert: PayOnceOperationInterrupted
        expr: max by (job) (payonce_operations_interrupted) > 0
        for: 1m
        labels:
          severity: page
        annotations:
          summary: A handler had an effect and then failed. Its retries get 503 until an operator decides.
          action: Run "payonce keys list --interrupted", and follow the runbook in docs/operations.md.

      - alert: PayOnceStoreUnavailable
        expr: |
          min by (job) (payonce_store_up) == 0
          or sum by (job) (rate(payonce_refusals_total{code="idempotency_store_unavailable"}[2m])) > 0
        for: 3m
        labels:
          severity: page
        annotations:
          summary: Keys cannot be checked, so requests get 503.
          action: Check the database's health, connections and locks, then run "payonce doctor". The log says if an instance lacks an encryption key.

      - alert: PayOnceScopeInvalid
        expr: sum by (job) (increase(payonce_refusals_total{code="idempotency_scope_invalid"}[10m])) > 0
        labels:
          severity: page
        annotations:
          summary: Requests get 500, because the option "scope" names no owner.
          action: Read the cause in the log. Usually a new route lacks its authentication guard.

      - alert: PayOnceOperationOpenTooLong
        expr: max by (job) (payonce_operations_oldest_open_age) > 3600
        for: 5m
        labels:
          severity: ticket
        annotations:
          summary: An operation has been unfinished for over an hour.
          action: Read its last error in "payonce keys list --stuck". If its attempts do not rise, no completer knows its entry.

      - alert: PayOnceCallsUnknown
        expr: sum by (job) (rate(payonce_calls_unknown_total[5m])) > 0.1
        for: 10m
        labels:
          severity: ticket
        annotations:
          summary: Calls to a provider keep ending without a verdict.
          action: Read the errors in "payonce keys list", and check the provider's status. The completer resumes them.

      - alert: PayOnceLeasesLost
        expr: sum by (job) (increase(payonce_leases_lost_total[15m])) > 0
        labels:
          severity: ticket
        annotations:
          summary: An attempt lost its lease. If it had had an effect outside a phase, its operation now needs an operator.
          action: Look for a blocked event loop, a frozen host or a database outage longer than "leaseMs".

      - alert: PayOnceAnswersNotKept
        expr: sum by (job) (increase(payonce_refusals_total{code="idempotency_answer_not_kept"}[15m])) > 0
        labels:
          severity: ticket
        annotations:
          summary: Retries get 410 in place of their answer.
          action: If the log names a cause, list the class or raise "maxAnswerBytes". Otherwise the key was closed or erased, or is older than "retentionMs".

      - alert: PayOnceOutboxLagging
        expr: max by (job) (payonce_outbox_lag) > 300
        for: 5m
        labels:
          severity: page
        annotations:
          summary: A message has waited in the outbox for over five minutes.
          action: Read the log of "Outbox". Check the broker or the failing handler, and that a relay runs.

      - alert: PayOnceDeadLetters
        expr: max by (job) (payonce_outbox_dead_letters) > 0
        for: 1m
        labels:
          severity: ticket
        annotations:
          summary: A message cannot be delivered, and holds back its key.
          action: Run "payonce outbox list --dead", fix the cause, then run "payonce outbox retry".
