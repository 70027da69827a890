# Two days of a GPU cluster. Compare what guarantees give, and what they cost the gangs that are preempted:
#   alicorn simulate training.yaml --queues first-come.yaml --queues gpu-guarantees.yaml
version: 2
levels: [block, rack]
nodes:
  - name: gpu
    count: 32
    nodesPer: {block: 16, rack: 4}
    resources: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}
jobs:
  # All in one block, and each four consecutive ranks in one rack.
  - name: pretrain
    count: 4
    start: 3h
    every: 10h
    arrivals: regular
    queue: root.ml
    gang: pod-group
    topology: {required: block, slices: {rack: 4}}
    driver: {resources: {cpu: 2, memory: 8Gi}}
    workers: {count: 12, duration: 8h..16h, resources: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}}
  # Elastic: it starts with two workers, and the others come and go singly.
  - name: finetune
    count: 40
    every: 1h
    queue: root.batch
    gang: pod-group
    minWorkers: 2
    topology: {preferred: rack}
    workers: {count: 2..6, duration: 2h..4h, resources: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}}
  - name: notebook
    count: 100
    every: 25m
    queue: root.notebooks
    workers: {duration: 30m..2h, resources: {cpu: 8, memory: 64Gi, nvidia.com/gpu: 1}}
