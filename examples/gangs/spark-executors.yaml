# The executors that a real driver would create. Apply spark-driver.yaml first: it declares the task groups.
apiVersion: batch/v1
kind: Job
metadata:
  name: spark-executor
spec:
  parallelism: 3
  template:
    metadata:
      labels:
        yunikorn.apache.org/app-id: spark-example
      annotations:
        yunikorn.apache.org/task-group-name: executor
    spec:
      schedulerName: yunikorn
      restartPolicy: Never
      containers:
        - name: executor
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 200m, memory: 128Mi}
