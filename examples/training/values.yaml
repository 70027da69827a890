# Chart values for the jobs in this folder, in a cluster that runs neither Volcano nor scheduler-plugins.
alicorn:
  podGroupCRDs: {coscheduling: true, volcano: true}
yunikornDefaults:
  alicorn.schedulerNames: yunikorn,volcano,scheduler-plugins-scheduler
  alicorn.topology.levels: example.com/block,example.com/rack
  queues.yaml: |
    partitions:
      - name: default
        placementrules:
          - name: provided
          - {name: fixed, value: root.default}
        queues:
          - name: root
            submitacl: "*"
            queues: [{name: default}, {name: research}]
