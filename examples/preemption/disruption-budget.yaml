# Protects shards 1 to 3 of job.yaml, so that shard 0 is the victim. A budget decides who goes first: it does not stop a
# queue from taking back its guarantee.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: costly-shards
spec:
  minAvailable: 3
  selector:
    matchLabels:
      batch.kubernetes.io/job-name: shards
    matchExpressions:
      - {key: batch.kubernetes.io/job-completion-index, operator: In, values: ["1", "2", "3"]}
