yunikornDefaults:
  kubernetes.qps: "100"
  queues.yaml: "partitions: [{name: default, queues: [{name: a}, {name: b}]}]"
