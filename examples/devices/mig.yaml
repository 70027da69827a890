# Each of two pods gets two small partitions of one GPU.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-partitions}
spec:
  spec:
    devices:
      requests:
        - name: partitions
          exactly:
            deviceClassName: mig.nvidia.com
            count: 2
            selectors:
              - cel: {expression: "device.attributes['gpu.nvidia.com'].profile == '1g.10gb'"}
      constraints:
        - matchAttribute: gpu.nvidia.com/parentUUID
---
apiVersion: batch/v1
kind: Job
metadata: {name: inference}
spec:
  completions: 2
  parallelism: 2
  template:
    metadata:
      labels: {applicationId: inference}
    spec:
      schedulerName: yunikorn
      restartPolicy: Never
      resourceClaims: [{name: partitions, resourceClaimTemplateName: two-partitions}]
      containers:
        - name: trainer
          image: ubuntu:24.04
          command: [nvidia-smi, -L]
          resources:
            requests: {cpu: 1}
            claims: [{name: partitions}]
