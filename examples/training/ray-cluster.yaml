# A head and three workers. Needs KubeRay with --batch-scheduler=volcano or --batch-scheduler=scheduler-plugins.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: tune
  labels:
    volcano.sh/queue-name: research         # read with volcano
    ray.io/gang-scheduling-enabled: "true"  # needed with scheduler-plugins
spec:
  rayVersion: 2.46.0
  headGroupSpec:
    template:
      spec:
        containers:
          - name: head
            image: rayproject/ray:2.46.0
            resources:
              limits: {cpu: "1", memory: 2Gi}
  workerGroupSpecs:
    - groupName: gpu
      replicas: 3
      minReplicas: 1
      maxReplicas: 8
      template:
        spec:
          containers:
            - name: worker
              image: rayproject/ray:2.46.0-gpu
              resources:
                limits: {cpu: "2", memory: 4Gi, nvidia.com/gpu: "1"}
