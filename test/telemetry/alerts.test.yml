# Run with: promtool test rules test/telemetry/alerts.test.yml
# Each rule is quiet for twenty healthy minutes, and fires after its trouble has begun.
rule_files:
  - ../../docs/alerts.yml
evaluation_interval: 1m
tests:
  - name: PayOnceOperationParked on payonce_operations_parked
    interval: 1m
    input_series:
      - series: payonce_operations_parked{job="api", instance="a"}
        values: 0x20 1x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 23m
        exp_samples:
          - labels: '{alertname="PayOnceOperationParked", job="api"}'
            value: 1
  - name: PayOnceOperationInterrupted on payonce_operations_interrupted
    interval: 1m
    input_series:
      # A lease that lapses for a moment, whose owner then answers, wakes nobody.
      - series: payonce_operations_interrupted{job="api", instance="a"}
        values: 0x19 1 0 1x10 0x10
      - series: payonce_operations_interrupted{job="api", instance="b"}
        values: 0x21 1x10 0x10
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 21m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 24m
        exp_samples:
          - labels: '{alertname="PayOnceOperationInterrupted", job="api"}'
            value: 1
      - expr: ALERTS
        eval_time: 35m
  - name: PayOnceStoreUnavailable on payonce_store_up
    interval: 1m
    input_series:
      - series: payonce_store_up{job="api", instance="a"}
        values: 1x20 0x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - labels: '{alertname="PayOnceStoreUnavailable", job="api"}'
            value: 1
  - name: PayOnceStoreUnavailable on payonce_refusals_total
    interval: 1m
    input_series:
      - series: payonce_refusals_total{job="api", instance="a", code="idempotency_store_unavailable"}
        values: 0x20 5+5x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - labels: '{alertname="PayOnceStoreUnavailable", job="api"}'
            value: 1
  - name: PayOnceScopeInvalid on payonce_refusals_total
    interval: 1m
    input_series:
      - series: payonce_refusals_total{job="api", instance="a", code="idempotency_scope_invalid"}
        values: 0x20 1x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 22m
        exp_samples:
          - labels: '{alertname="PayOnceScopeInvalid", job="api"}'
            value: 1
  - name: PayOnceOperationOpenTooLong on payonce_operations_oldest_open_age
    interval: 1m
    input_series:
      - series: payonce_operations_oldest_open_age{job="api", instance="a"}
        values: 2400+60x40
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 27m
        exp_samples:
          - labels: '{alertname="PayOnceOperationOpenTooLong", job="api"}'
            value: 1
  - name: PayOnceCallsUnknown on payonce_calls_unknown_total
    interval: 1m
    input_series:
      - series: payonce_calls_unknown_total{job="api", instance="a"}
        values: 0+1x20 80+60x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - labels: '{alertname="PayOnceCallsUnknown", job="api"}'
            value: 1
  - name: PayOnceLeasesLost on payonce_leases_lost_total
    interval: 1m
    input_series:
      - series: payonce_leases_lost_total{job="api", instance="a"}
        values: 0x20 1x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 22m
        exp_samples:
          - labels: '{alertname="PayOnceLeasesLost", job="api"}'
            value: 1
  - name: PayOnceAnswersNotKept on payonce_refusals_total
    interval: 1m
    input_series:
      - series: payonce_refusals_total{job="api", instance="a", code="idempotency_answer_not_kept"}
        values: 0x20 1x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 22m
        exp_samples:
          - labels: '{alertname="PayOnceAnswersNotKept", job="api"}'
            value: 1
  - name: PayOnceOutboxLagging on payonce_outbox_lag
    interval: 1m
    input_series:
      - series: payonce_outbox_lag{job="api", instance="a"}
        values: 2x20 360+60x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 27m
        exp_samples:
          - labels: '{alertname="PayOnceOutboxLagging", job="api"}'
            value: 1
  - name: PayOnceDeadLetters on payonce_outbox_dead_letters
    interval: 1m
    input_series:
      - series: payonce_outbox_dead_letters{job="api", instance="a"}
        values: 0x20 1x20
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 23m
        exp_samples:
          - labels: '{alertname="PayOnceDeadLetters", job="api"}'
            value: 1
