version: 1
seed: 7
nodes:
- {name: cpu, count: 2, resources: {cpu: 32, memory: 128Gi}}
- {name: gpu, resources: {vcore: 8, pods: 16}, labels: {pool: gpu}, taints: [gpu]}
jobs:
- name: train
  count: 3
  start: 1h
  every: 10m
  queue: root.ml
  namespace: ml
  user: ann
  groups: [ops]
  priority: -5
  gang: hard
  gangTimeout: 90s
  driver: {resources: {cpu: 500m}}
  workers: {count: 2..4, duration: 5m..20m, resources: {cpu: 1}, nodeSelector: {pool: gpu}, tolerations: [gpu]}
- {name: tick, count: 2, every: 1s, arrivals: regular, workers: {duration: 1s, resources: {memory: 1Gi}}}
