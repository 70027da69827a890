# Fine-tuning may use the GPUs that are idle, but pretraining and notebooks take their guarantees back.
partitions:
  - name: default
    queues:
      - name: root
        submitacl: "*"
        queues:
          - name: batch
          - name: ml
            resources:
              guaranteed: {nvidia.com/gpu: 192}
          - name: notebooks
            resources:
              guaranteed: {nvidia.com/gpu: 16}
