# A million pods on 5,000 nodes, for timing the simulator. They keep about nine tenths of its cores busy.
version: 1
nodes:
  - {name: node, count: 5000, resources: {cpu: 32, memory: 128Gi}}
jobs:
  - name: batch
    count: 20000
    every: 1100ms
    queue: root.batch
    workers: {count: 25, duration: 10m..50m, resources: {cpu: 2, memory: 4Gi}}
  - name: spark
    count: 15000
    every: 1470ms
    queue: root.etl
    driver: {resources: {cpu: 1, memory: 4Gi}}
    workers: {count: 19, duration: 5m..25m, resources: {cpu: 4, memory: 16Gi}}
  - name: task
    count: 200000
    every: 110ms
    queue: root.notebooks
    workers: {duration: 1m..60m, resources: {cpu: 1, memory: 2Gi}}
