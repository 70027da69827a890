# No queue is guaranteed anything, so no pod is ever preempted.
partitions:
  - name: default
    queues:
      - name: root
        submitacl: "*"
        queues:
          - name: batch
          - name: etl
          - name: ml
          - name: notebooks
