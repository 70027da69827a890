# Apply this while job.yaml runs. Its queue is below its guarantee, so one shard is preempted for it.
apiVersion: v1
kind: Pod
metadata:
  name: notebook
  labels:
    yunikorn.apache.org/app-id: notebook
    yunikorn.apache.org/queue: root.shared.interactive
spec:
  schedulerName: yunikorn
  restartPolicy: Never
  containers:
    - name: notebook
      image: registry.k8s.io/pause:3.10
      resources:
        requests: {cpu: 100m, memory: 32Mi}
