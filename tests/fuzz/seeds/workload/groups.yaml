version: 2
levels: [block, rack]
nodes:
  - {name: n, count: 4, resources: {cpu: 1}, nodesPer: {block: 4, rack: 2}}
jobs:
  - name: j
    count: 2
    gang: pod-group
    minWorkers: 2
    topology: {required: block, preferred: rack, slices: {rack: 2}}
    workers: {count: 2..4, duration: 1m, resources: {cpu: 1}}
