# Two Jobs of two pods, each Job in a rack of its own. JobSet creates no PodGroup, so this file has one.
apiVersion: scheduling.x-k8s.io/v1alpha1
kind: PodGroup
metadata:
  name: shards
spec:
  minMember: 4
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: shards
  annotations:
    alpha.jobset.sigs.k8s.io/exclusive-topology: example.com/rack
spec:
  replicatedJobs:
    - name: worker
      replicas: 2
      template:
        spec:
          parallelism: 2
          completions: 2
          template:
            metadata:
              labels:
                scheduling.x-k8s.io/pod-group: shards
            spec:
              schedulerName: yunikorn
              containers:
                - name: worker
                  image: busybox:1.37
                  command: [sleep, "600"]
                  resources:
                    limits: {cpu: "2", memory: 4Gi, nvidia.com/gpu: "1"}
