# A gang in the shape of a Spark job, which needs no operator. The driver runs once there is room for it and for three
# executors, and placeholder pods hold that room until spark-executors.yaml is applied.
apiVersion: v1
kind: Pod
metadata:
  name: spark-driver
  labels:
    yunikorn.apache.org/app-id: spark-example
  annotations:
    yunikorn.apache.org/task-group-name: driver
    yunikorn.apache.org/task-groups: |
      [
        {"name": "driver", "minMember": 1, "minResource": {"cpu": "100m", "memory": "64Mi"}},
        {"name": "executor", "minMember": 3, "minResource": {"cpu": "200m", "memory": "128Mi"}}
      ]
    yunikorn.apache.org/schedulingPolicyParameters: placeholderTimeoutInSeconds=300 gangSchedulingStyle=Hard
spec:
  schedulerName: yunikorn
  restartPolicy: Never
  containers:
    - name: driver
      image: registry.k8s.io/pause:3.10
      resources:
        requests: {cpu: 100m, memory: 64Mi}
