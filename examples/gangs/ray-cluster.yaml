# Needs KubeRay 1.2.2 or later, installed with batchScheduler.name=yunikorn. The operator makes a task group of the head
# and one of each worker group, with minReplicas as its minMember.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: training
  labels:
    yunikorn.apache.org/app-id: ray-training
    yunikorn.apache.org/queue: root.default
    ray.io/gang-scheduling-enabled: "true"
spec:
  rayVersion: 2.46.0
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
          - name: head
            image: rayproject/ray:2.46.0
            resources:
              requests: {cpu: "1", memory: 2Gi}
              limits: {cpu: "1", memory: 2Gi}
  workerGroupSpecs:
    - groupName: cpu
      minReplicas: 2
      replicas: 2
      maxReplicas: 4
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: worker
              image: rayproject/ray:2.46.0
              resources:
                requests: {cpu: "1", memory: 1Gi}
                limits: {cpu: "1", memory: 1Gi}
    - groupName: gpu
      minReplicas: 0
      replicas: 0
      maxReplicas: 2
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: worker
              image: rayproject/ray:2.46.0-gpu
              resources:
                requests: {cpu: "1", memory: 4Gi, nvidia.com/gpu: "1"}
                limits: {cpu: "1", memory: 4Gi, nvidia.com/gpu: "1"}
