# A pod group that needs no operator and no CRD. All four pods start together or not at all, on one node if they can.
apiVersion: batch/v1
kind: Job
metadata:
  name: shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    metadata:
      labels:
        kueue.x-k8s.io/pod-group-name: shards
      annotations:
        kueue.x-k8s.io/pod-group-total-count: "4"
        kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname
    spec:
      schedulerName: yunikorn
      restartPolicy: Never
      containers:
        - name: shard
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 200m, memory: 64Mi}
