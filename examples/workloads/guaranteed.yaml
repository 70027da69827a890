# Batch work may use all that is idle, but Spark and notebooks take their guarantees back.
partitions:
  - name: default
    queues:
      - name: root
        submitacl: "*"
        queues:
          - name: batch
            resources:
              guaranteed: {vcore: 160}
          - name: etl
            resources:
              guaranteed: {vcore: 96}
          - name: ml
          - name: notebooks
            resources:
              guaranteed: {vcore: 64}
