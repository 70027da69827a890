# Prometheus rules for one cluster's scheduler. docs/metrics.md says how to load them.
groups:
  - name: alicorn
    rules:
      - alert: AlicornNotScheduling
        expr: absent(alicorn_synced == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No scheduler is at work.
          description: It is down, is not scraped, or has not finished reading the cluster. Read its log.

      - alert: AlicornCutOff
        expr: alicorn_api_outage_seconds > 120
        labels: {severity: critical}
        annotations:
          summary: A scheduler has been cut off from the API server for {{ $value | humanizeDuration }}.
          description: What it reports is out of date. Its log and its health check have the cause. A restart does not help.

      - alert: AlicornBindsFailing
        # 404 and 409 mean that the pod has gone or is bound already.
        expr: sum by (status) (rate(alicorn_api_errors_total{resource="pods/binding",status!~"404|409"}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Binds keep failing, with the status {{ $labels.status }}.
          description: The log has the API server's words. Look for a broken admission webhook or a lost permission.

      - alert: AlicornApiErrors
        # 404 is routine only for a write. 410 just asks for a new list.
        expr: |
          sum by (verb, resource, status) (
            rate(alicorn_api_errors_total{resource!="pods/binding",status!~"404|409|410"}[5m])
            or rate(alicorn_api_errors_total{verb=~"list|watch",status="404"}[5m])
          ) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Requests to {{ $labels.verb }} {{ $labels.resource }} keep failing, with the status {{ $labels.status }}.
          description: The log has the API server's words. While a list or watch fails, decisions rest on old facts.

      - alert: AlicornBindsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(alicorn_bind_duration_seconds_bucket[5m]))) > 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One bind in a hundred takes {{ $value | humanizeDuration }} or more.
          description: The API server or a webhook is slow, volumes are slow to bind, or kubernetes.qps is too low.

      - alert: AlicornConfigurationRefused
        expr: max(alicorn_config_refused) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The latest configuration is refused, and a restart would fail on it.
          description: An older one is in force. An event on the ConfigMap names the place, the cause and the fix.

      - alert: AlicornPodWaitingLong
        expr: max by (queue) (alicorn_oldest_pending_pod_age_seconds) > 3600
        for: 5m
        labels: {severity: info}
        annotations:
          summary: A pod has waited {{ $value | humanizeDuration }} in {{ $labels.queue }}.
          description: Run `alicorn explain` on it.

      - alert: AlicornQueueHeldAtItsMaximum
        expr: max by (queue) (alicorn_pending_pods{reason="queue-quota"}) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: For an hour, pods in {{ $labels.queue }} have waited on its maximum or on a parent's.
          description: Run `alicorn explain` on one, to see which limit it is and who holds the room.

      - alert: AlicornGuaranteeNotMet
        expr: |
          max by (queue, resource) (yunikorn_queue_resource{state="allocated"})
            < max by (queue, resource) (yunikorn_queue_resource{state="guaranteed"})
          and max by (queue, resource) (yunikorn_queue_resource{state="pending"}) > 0
          and on (queue) alicorn_pending_pods{reason=~"nodes|victims"} > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The queue {{ $labels.queue }} has less {{ $labels.resource }} than its guarantee, and waits for nodes.
          description: Run `alicorn explain` on one of its pods, to see why preemption does not help.

      - alert: AlicornPodGroupDegraded
        expr: max by (queue) (alicorn_pod_groups{phase="Degraded"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: For 15 minutes, a pod group in {{ $labels.queue }} has been below its minimum.
          description: Its other members still hold their nodes. Find it with `alicorn apps`, and run `alicorn explain --app` on it.

      - alert: AlicornPodGroupsRolledBack
        expr: sum(increase(alicorn_pod_groups_evicted_total{reason="rolled-back"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A pod group was rolled back, since one of its members could not be bound.
          description: That member's events have the API server's words. Look for an admission policy or a failing volume.

      - alert: AlicornApplicationsRejected
        expr: sum(increase(yunikorn_scheduler_application_submission_total{result="rejected"}[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Many applications were rejected in the last 15 minutes.
          description: A queue or a placement rule may be missing. /ws/v1/partition/default/applications/rejected lists them.
