# For `promtool test rules`.
rule_files: [../../deploy/alert-rules.yaml]
evaluation_interval: 1m
tests:
  - name: a scheduler that goes away
    interval: 1m
    input_series:
      - {series: alicorn_synced, values: 0 0 1x10 stale}
    promql_expr_test:
      - {expr: &firing 'ALERTS{alertstate="firing"}', eval_time: 10m, exp_samples: []}
      - expr: &names count by (alertname, queue, status) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="AlicornNotScheduling"}', value: 1}]

  - name: routine errors and one short outage are quiet
    interval: 1m
    input_series:
      - &at_work {series: alicorn_synced, values: 1x120}
      - {series: 'alicorn_api_errors_total{resource="pods/binding",status="409",verb="create"}', values: 0+5x60}
      - {series: 'alicorn_api_errors_total{resource="pods",status="410",verb="watch"}', values: 0+1x60}
      - {series: 'alicorn_api_errors_total{resource="pods",status="404",verb="delete"}', values: 0+1x60}
      - {series: 'alicorn_api_errors_total{resource="pods/binding",status="none",verb="create"}', values: 0x15 9x45}
    promql_expr_test:
      - {expr: *firing, eval_time: 19m, exp_samples: []}
      - {expr: *firing, eval_time: 30m, exp_samples: []}

  - name: a replica that is cut off for a minute, one that stays so, and its return
    interval: 1m
    input_series:
      - *at_work
      - {series: 'alicorn_api_outage_seconds{instance="brief"}', values: 0 0 70 0x30}
      - {series: 'alicorn_api_outage_seconds{instance="long"}', values: 0x4 60+60x9 0x15}
    alert_rule_test:
      - {alertname: AlicornCutOff, eval_time: 2m, exp_alerts: []}
      - alertname: AlicornCutOff
        eval_time: 7m
        exp_alerts:
          - exp_labels: {instance: long, severity: critical}
            exp_annotations:
              summary: A scheduler has been cut off from the API server for 3m 0s.
              description: What it reports is out of date. Its log and its health check have the cause. A restart does not help.
      - {alertname: AlicornCutOff, eval_time: 15m, exp_alerts: []}

  - name: lasting errors
    interval: 1m
    input_series:
      - *at_work
      - {series: 'alicorn_api_errors_total{resource="pods/binding",status="500",verb="create"}', values: 0+2x60}
      - {series: 'alicorn_api_errors_total{resource="nodes",status="403",verb="watch"}', values: 0+2x60}
    promql_expr_test:
      - expr: *names
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="AlicornBindsFailing",status="500"}', value: 1}
          - {labels: '{alertname="AlicornApiErrors",status="403"}', value: 1}

  - name: only a queue below its guarantee that waits for nodes is starved
    interval: 1m
    input_series:
      - *at_work
      - {series: 'yunikorn_queue_resource{queue="root.starved",resource="vcore",state="guaranteed"}', values: 4000x60}
      - {series: 'yunikorn_queue_resource{queue="root.starved",resource="vcore",state="allocated"}', values: 0x60}
      - {series: 'yunikorn_queue_resource{queue="root.starved",resource="vcore",state="pending"}', values: 1000x60}
      - {series: 'alicorn_pending_pods{queue="root.starved",reason="nodes"}', values: 1x60}
      - {series: 'yunikorn_queue_resource{queue="root.served",resource="vcore",state="guaranteed"}', values: 4000x60}
      - {series: 'yunikorn_queue_resource{queue="root.served",resource="vcore",state="allocated"}', values: 4000x60}
      - {series: 'yunikorn_queue_resource{queue="root.served",resource="vcore",state="pending"}', values: 1000x60}
      - {series: 'alicorn_pending_pods{queue="root.served",reason="nodes"}', values: 1x60}
      - {series: 'yunikorn_queue_resource{queue="root.limited",resource="vcore",state="guaranteed"}', values: 4000x60}
      - {series: 'yunikorn_queue_resource{queue="root.limited",resource="vcore",state="allocated"}', values: 0x60}
      - {series: 'yunikorn_queue_resource{queue="root.limited",resource="vcore",state="pending"}', values: 1000x60}
      - {series: 'alicorn_pending_pods{queue="root.limited",reason="user-quota"}', values: 1x60}
    promql_expr_test:
      - expr: *names
        eval_time: 35m
        exp_samples: [{labels: '{alertname="AlicornGuaranteeNotMet",queue="root.starved"}', value: 1}]

  - name: a pod that waits for over an hour
    interval: 1m
    input_series:
      - *at_work
      - {series: 'alicorn_oldest_pending_pod_age_seconds{queue="root.a"}', values: 0+60x120}
    alert_rule_test:
      - {alertname: AlicornPodWaitingLong, eval_time: 60m, exp_alerts: []}
      - alertname: AlicornPodWaitingLong
        eval_time: 90m
        exp_alerts:
          - exp_labels: {queue: root.a, severity: info}
            exp_annotations:
              summary: A pod has waited 1h 30m 0s in root.a.
              description: Run `alicorn explain` on it.

  - name: a pod group that stays degraded, one that recovers, and a roll-back
    interval: 1m
    input_series:
      - *at_work
      - {series: 'alicorn_pod_groups{phase="Degraded",queue="root.stays"}', values: 1x60}
      - {series: 'alicorn_pod_groups{phase="Degraded",queue="root.recovers"}', values: 1x10 stale}
      - {series: 'alicorn_pod_groups{phase="Waiting",queue="root.waits"}', values: 1x60}
      - {series: 'alicorn_pod_groups_evicted_total{reason="preempted"}', values: 0+1x60}
      - {series: 'alicorn_pod_groups_evicted_total{reason="rolled-back"}', values: 0x15 1x45}
    promql_expr_test:
      - {expr: *firing, eval_time: 12m, exp_samples: []}
      - expr: *names
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="AlicornPodGroupDegraded",queue="root.stays"}', value: 1}
          - {labels: '{alertname="AlicornPodGroupsRolledBack"}', value: 1}
