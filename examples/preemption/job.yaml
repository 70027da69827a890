# Four shards fill root.shared, one of them on borrowed room. Any failure ends this Job, but preemption does not: a
# victim has the condition DisruptionTarget, which the policy ignores, and its shard runs again when there is room.
apiVersion: batch/v1
kind: Job
metadata:
  name: shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimit: 0
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
  template:
    metadata:
      labels:
        yunikorn.apache.org/app-id: shards
        yunikorn.apache.org/queue: root.shared.batch
    spec:
      schedulerName: yunikorn
      restartPolicy: Never
      terminationGracePeriodSeconds: 5
      containers:
        - name: shard
          image: busybox:1.37
          command: [sleep, "600"]
          resources:
            requests: {cpu: 100m, memory: 32Mi}
