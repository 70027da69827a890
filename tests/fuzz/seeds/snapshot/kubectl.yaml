apiVersion: v1
kind: NodeList
items:
- metadata: {name: n1, creationTimestamp: "2026-01-01T00:00:00Z"}
  spec: {unschedulable: true, taints: null}
  status: {allocatable: {cpu: 1.5, pods: 110}}
apiVersion: v1
kind: ConfigMap
metadata: {name: yunikorn-defaults, namespace: batch}
data:
  queues.yaml: |
    partitions: [{name: default, queues: [{name: root}]}]
---
kind: Pod
metadata: {name: a, namespace: ml}
spec:
  schedulerName: yunikorn
  volumes:
  - persistentVolumeClaim: {claimName: data}
