# An initializer and then three PyTorch nodes, as one of Volcano's PodGroups. Needs Kubeflow Trainer and JobSet.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata:
  name: torch-with-dataset
spec:
  mlPolicy:
    torch: {numProcPerNode: auto}
  podGroupPolicy:
    volcano: {}
  template:
    metadata:
      annotations:
        scheduling.volcano.sh/queue-name: research
    spec:
      replicatedJobs:
        - name: dataset-initializer
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: dataset-initializer
            spec:
              template:
                spec:
                  schedulerName: volcano
                  containers:
                    - name: dataset-initializer
                      image: busybox:1.37
                      command: [echo, fetching the dataset]
                      resources:
                        requests: {cpu: "1", memory: 1Gi}
        - name: node
          dependsOn:
            - {name: dataset-initializer, status: Complete}
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                spec:
                  schedulerName: volcano
                  containers:
                    - name: node
                      image: pytorch/pytorch:2.7.1-cuda12.8-cudnn9-runtime
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: finetune
spec:
  runtimeRef: {kind: TrainingRuntime, name: torch-with-dataset}
  trainer:
    numNodes: 3
    command: [torchrun, --no-python, nvidia-smi]
    resourcesPerNode:
      limits: {cpu: "2", memory: 4Gi, nvidia.com/gpu: "1"}
