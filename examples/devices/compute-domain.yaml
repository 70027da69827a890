# Two pods start together, on two nodes of one NVLink fabric. NVIDIA's controller makes the template.
apiVersion: resource.nvidia.com/v1beta1
kind: ComputeDomain
metadata: {name: pretrain}
spec:
  numNodes: 0
  channel: {resourceClaimTemplate: {name: pretrain-channel}}
---
apiVersion: scheduling.x-k8s.io/v1alpha1
kind: PodGroup
metadata: {name: pretrain}
spec: {minMember: 2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pretrain}
spec:
  completions: 2
  parallelism: 2
  template:
    metadata:
      labels: {scheduling.x-k8s.io/pod-group: pretrain}
      annotations: {kueue.x-k8s.io/podset-required-topology: nvidia.com/gpu.clique}
    spec:
      schedulerName: yunikorn
      restartPolicy: Never
      resourceClaims: [{name: channel, resourceClaimTemplateName: pretrain-channel}]
      containers:
        - name: trainer
          image: ubuntu:24.04
          command: [nvidia-smi, -L]
          resources:
            limits: {nvidia.com/gpu: 4}
            claims: [{name: channel}]
