# Each of two pods gets two GPUs with at least 80 GB.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-large-gpus}
spec:
  spec:
    devices:
      requests:
        - name: gpus
          exactly:
            deviceClassName: gpu.nvidia.com
            count: 2
            selectors:
              - cel: {expression: "device.capacity['gpu.nvidia.com'].memory.compareTo(quantity('80G')) >= 0"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: fine-tune}
spec:
  completions: 2
  parallelism: 2
  template:
    metadata:
      labels: {applicationId: fine-tune}
    spec:
      schedulerName: yunikorn
      restartPolicy: Never
      resourceClaims: [{name: gpus, resourceClaimTemplateName: two-large-gpus}]
      containers:
        - name: trainer
          image: ubuntu:24.04
          command: [nvidia-smi, -L]
          resources:
            requests: {cpu: 1}
            claims: [{name: gpus}]
