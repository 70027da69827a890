# Three PyTorch nodes in one rack, as a coscheduling PodGroup. Needs Kubeflow Trainer and JobSet.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata:
  name: torch-gang
spec:
  mlPolicy:
    torch: {numProcPerNode: auto}
  podGroupPolicy:
    coscheduling: {}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                metadata:
                  labels:
                    yunikorn.apache.org/queue: root.research
                  annotations:
                    kueue.x-k8s.io/podset-required-topology: example.com/rack
                spec:
                  schedulerName: yunikorn
                  containers:
                    - name: node
                      image: pytorch/pytorch:2.7.1-cuda12.8-cudnn9-runtime
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: pretrain
spec:
  runtimeRef: {kind: TrainingRuntime, name: torch-gang}
  trainer:
    numNodes: 3
    command: [torchrun, --no-python, nvidia-smi]
    resourcesPerNode:
      limits: {cpu: "2", memory: 4Gi, nvidia.com/gpu: "1"}
