# Apply this in the scheduler's namespace. It replaces the queues that are configured there.
# Two queues share 400m of CPU, so that they compete on a cluster of any size. Either may borrow what the other leaves
# idle, and takes its guarantee back once a pod has waited for 3 s.
apiVersion: v1
kind: ConfigMap
metadata:
  name: yunikorn-configs
data:
  queues.yaml: |
    partitions:
      - name: default
        queues:
          - name: root
            submitacl: "*"
            queues:
              - name: default
              - name: shared
                resources:
                  max: {vcore: 400m}
                properties:
                  preemption.delay: 3s
                queues:
                  - name: batch
                    resources:
                      guaranteed: {vcore: 300m}
                  - name: interactive
                    resources:
                      guaranteed: {vcore: 100m}
