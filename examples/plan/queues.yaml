# What the cluster of cluster.json would do under this file:
#   alicorn plan examples/plan/queues.yaml --snapshot examples/plan/cluster.json
partitions:
  - name: default
    queues:
      - name: root
        submitacl: "*"
        queues:
          - name: analytics
            limits:
              - {limit: each user, users: ["*"], maxresources: {vcore: 8}}
          - name: etl
            resources:
              max: {vcore: 4}
          - name: ml
            resources:
              guaranteed: {vcore: 4}
