# A gang in the shape of a Ray cluster, which needs no operator. The head and both workers start together or not at all.
# The group "gpu" scales from zero, so no room is held for it. Any pod may be seen first, so each declares the groups.
apiVersion: v1
kind: Pod
metadata:
  name: ray-head
  labels:
    yunikorn.apache.org/app-id: ray-example
  annotations:
    yunikorn.apache.org/task-group-name: head
    yunikorn.apache.org/task-groups: |
      [
        {"name": "head", "minMember": 1, "minResource": {"cpu": "100m", "memory": "64Mi"}},
        {"name": "cpu", "minMember": 2, "minResource": {"cpu": "200m", "memory": "128Mi"}},
        {"name": "gpu", "minMember": 0, "minResource": {"cpu": "200m", "memory": "128Mi", "nvidia.com/gpu": "1"}}
      ]
spec:
  schedulerName: yunikorn
  restartPolicy: Never
  containers:
    - name: head
      image: registry.k8s.io/pause:3.10
      resources:
        requests: {cpu: 100m, memory: 64Mi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: ray-worker
spec:
  parallelism: 2
  template:
    metadata:
      labels:
        yunikorn.apache.org/app-id: ray-example
      annotations:
        yunikorn.apache.org/task-group-name: cpu
        yunikorn.apache.org/task-groups: |
          [
            {"name": "head", "minMember": 1, "minResource": {"cpu": "100m", "memory": "64Mi"}},
            {"name": "cpu", "minMember": 2, "minResource": {"cpu": "200m", "memory": "128Mi"}},
            {"name": "gpu", "minMember": 0, "minResource": {"cpu": "200m", "memory": "128Mi", "nvidia.com/gpu": "1"}}
          ]
    spec:
      schedulerName: yunikorn
      restartPolicy: Never
      containers:
        - name: worker
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 200m, memory: 128Mi}
