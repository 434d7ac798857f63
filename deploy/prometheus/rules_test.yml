# Each case is quiet at the first time, and fires one alert at the second.
rule_files: [rules.yml]
tests:
  - name: a restart is not an outage
    interval: 1m
    input_series:
      - {series: 'up{job="postrider",instance="a"}', values: 1 0 1x7 0x10}
      - {series: 'up{job="other",instance="b"}', values: 0x30}
    alert_rule_test:
      - {eval_time: 9m, alertname: PostriderNodeDown, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderNodeDown",alertstate="firing"})
        eval_time: 13m
        exp_samples: [{labels: '{}', value: 1}]

  - name: every node has gone
    interval: 1m
    input_series:
      - {series: 'postrider_build_info{job="postrider",instance="a"}', values: 1x9 stale}
    alert_rule_test:
      - {eval_time: 12m, alertname: PostriderMetricsMissing, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderMetricsMissing",alertstate="firing"})
        eval_time: 16m
        exp_samples: [{labels: '{}', value: 1}]

  - name: one node of two loses the database
    interval: 1m
    input_series:
      - {series: 'postrider_database_up{job="postrider",instance="a"}', values: 1x9 0x10}
      - {series: 'postrider_database_up{job="postrider",instance="b"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: PostriderDatabaseUnreachable, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderDatabaseUnreachable",alertstate="firing"})
        eval_time: 12m
        exp_samples: [{labels: '{}', value: 1}]

  - name: the last worker stops
    interval: 1m
    input_series:
      - {series: 'postrider_workers{job="postrider",instance="a"}', values: 1x9 0x10}
      - {series: 'postrider_workers{job="postrider",instance="b"}', values: 1x9 0x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: PostriderNoWorkers, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderNoWorkers",alertstate="firing"})
        eval_time: 12m
        exp_samples: [{labels: '{}', value: 1}]

  - name: two nodes that report 200 s do not make 400
    interval: 1m
    input_series:
      - {series: 'postrider_oldest_due_seconds{job="postrider",instance="a"}', values: 200x9 400x10}
      - {series: 'postrider_oldest_due_seconds{job="postrider",instance="b"}', values: 200x9 400x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: PostriderDeliveriesLate, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderDeliveriesLate",alertstate="firing"})
        eval_time: 16m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a pause is left on
    interval: 1m
    input_series:
      - {series: 'postrider_pauses{job="postrider",instance="a"}', values: 1x70}
    alert_rule_test:
      - {eval_time: 50m, alertname: PostriderSendingPaused, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderSendingPaused",alertstate="firing"})
        eval_time: 65m
        exp_samples: [{labels: '{}', value: 1}]

  - name: two nodes that report 5 million do not make 10
    interval: 1m
    input_series:
      - {series: 'postrider_backlog{job="postrider",instance="a"}', values: 5000000x9 9000000x10}
      - {series: 'postrider_backlog{job="postrider",instance="b"}', values: 5000000x9 9000000x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: PostriderBacklogHigh, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderBacklogHigh",alertstate="firing"})
        eval_time: 16m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a few 429s, then many
    interval: 1m
    input_series:
      - {series: 'postrider_publishes_total{job="postrider",instance="a",result="accepted"}', values: 0+600x60}
      - {series: 'postrider_publishes_total{job="postrider",instance="a",result="deferred"}', values: 0+1x19 20+60x40}
    alert_rule_test:
      - {eval_time: 19m, alertname: PostriderPublishesDeferred, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderPublishesDeferred",alertstate="firing"})
        eval_time: 35m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a few bad events, then many
    interval: 1m
    input_series:
      - {series: 'postrider_publishes_total{job="postrider",instance="a",result="accepted"}', values: 0+600x60}
      - {series: 'postrider_publishes_total{job="postrider",instance="a",result="refused"}', values: 0+10x19 200+100x40}
    alert_rule_test:
      - {eval_time: 19m, alertname: PostriderPublishesRefused, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderPublishesRefused",alertstate="firing"})
        eval_time: 45m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a tenth fails, then half
    interval: 1m
    input_series:
      - {series: 'postrider_attempts_total{job="postrider",instance="a",verdict="delivered"}', values: 0+540x60}
      - {series: 'postrider_attempts_total{job="postrider",instance="a",verdict="retry"}', values: 0+60x19 1200+540x40}
    alert_rule_test:
      - {eval_time: 19m, alertname: PostriderAttemptsFailing, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderAttemptsFailing",alertstate="firing"})
        eval_time: 45m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a trickle of failures on an idle system, then a flood
    interval: 1m
    input_series:
      - {series: 'postrider_attempts_total{job="postrider",instance="a",verdict="delivered"}', values: 0x60}
      - {series: 'postrider_attempts_total{job="postrider",instance="a",verdict="retry"}', values: 0+6x19 120+600x40}
    alert_rule_test:
      - {eval_time: 19m, alertname: PostriderAttemptsFailing, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderAttemptsFailing",alertstate="firing"})
        eval_time: 45m
        exp_samples: [{labels: '{}', value: 1}]

  - name: three on two nodes are not six
    interval: 1m
    input_series:
      - {series: 'postrider_open_breakers{job="postrider",instance="a"}', values: 3x19 5x20}
      - {series: 'postrider_open_breakers{job="postrider",instance="b"}', values: 3x19 5x20}
    alert_rule_test:
      - {eval_time: 19m, alertname: PostriderBreakersOpen, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderBreakersOpen",alertstate="firing"})
        eval_time: 36m
        exp_samples: [{labels: '{}', value: 1}]

  - name: old dead letters do not count
    interval: 1m
    input_series:
      - {series: 'postrider_dead_letters{job="postrider",instance="a"}', values: 500x59 506x19 520x20}
      - {series: 'postrider_dead_letters{job="postrider",instance="b"}', values: 500x59 506x19 520x20}
    alert_rule_test:
      - {eval_time: 79m, alertname: PostriderDeadLettersGrowing, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderDeadLettersGrowing",alertstate="firing"})
        eval_time: 86m
        exp_samples: [{labels: '{}', value: 1}]

  - name: support gets an hour to check them
    interval: 1m
    input_series:
      - {series: 'postrider_suspect_deliveries{job="postrider",instance="a"}', values: 1x70}
      - {series: 'postrider_suspect_deliveries{job="postrider",instance="b"}', values: 1x70}
    alert_rule_test:
      - {eval_time: 59m, alertname: PostriderSuspectDeliveries, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderSuspectDeliveries",alertstate="firing"})
        eval_time: 61m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a burst that drains, then one that does not
    interval: 1m
    input_series:
      - {series: 'postrider_outbox_events{job="postrider",instance="a"}', values: 5000x2 600x6 5000x10}
      - {series: 'postrider_outbox_events{job="postrider",instance="b"}', values: 5000x2 600x6 5000x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: PostriderOutboxBehind, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderOutboxBehind",alertstate="firing"})
        eval_time: 16m
        exp_samples: [{labels: '{}', value: 1}]

  - name: the first refusal
    interval: 1m
    input_series:
      - {series: 'postrider_refusals{job="postrider",instance="a"}', values: 0x9 1x10}
      - {series: 'postrider_refusals{job="postrider",instance="b"}', values: 0x9 1x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: PostriderOutboxRefusals, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="PostriderOutboxRefusals",alertstate="firing"})
        eval_time: 16m
        exp_samples: [{labels: '{}', value: 1}]
