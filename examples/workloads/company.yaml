# A working day in a small company. Compare two ways to share its cluster:
#   alicorn simulate company.yaml --queues first-come.yaml --queues guaranteed.yaml --report out.html
version: 1
seed: 1
nodes:
  - name: general
    count: 10
    resources: {cpu: 32, memory: 128Gi}
  - name: gpu
    count: 4
    resources: {cpu: 32, memory: 256Gi, nvidia.com/gpu: 8}
    labels: {accelerator: a100}
    taints: [nvidia.com/gpu]
jobs:
  # A flood of small tasks, which fills the cluster in the morning.
  - name: backfill
    count: 40
    every: 2m
    queue: root.batch
    workers: {count: 10..30, duration: 20m..60m, resources: {cpu: 2, memory: 4Gi}}
  # Spark: the executors appear once the driver runs, and the gang holds their room until then.
  - name: report
    count: 24
    every: 20m
    arrivals: regular
    queue: root.etl
    gang: soft
    driver: {resources: {cpu: 1, memory: 4Gi}}
    workers: {count: 8..16, duration: 5m..15m, resources: {cpu: 4, memory: 16Gi}}
  # Training needs all its workers, or none.
  - name: training
    count: 16
    every: 25m
    queue: root.ml
    gang: hard
    gangTimeout: 2h
    workers:
      count: 2..8
      duration: 30m..1h
      resources: {cpu: 6, memory: 48Gi, nvidia.com/gpu: 2}
      nodeSelector: {accelerator: a100}
      tolerations: [nvidia.com/gpu]
  - name: notebook
    count: 60
    start: 30m
    every: 6m
    queue: root.notebooks
    user: analyst
    workers: {duration: 10m..1h, resources: {cpu: 4, memory: 16Gi}}
