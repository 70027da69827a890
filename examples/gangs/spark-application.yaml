# Needs Kubeflow's Spark operator, installed with controller.batchScheduler.enable=true. The operator works out the task
# groups from the sizes below.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: pi
spec:
  batchScheduler: yunikorn
  batchSchedulerOptions:
    queue: root.default
  sparkVersion: 4.0.0
  image: apache/spark:4.0.0
  type: Python
  mode: cluster
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  arguments: ["100"]
  driver:
    serviceAccount: spark-operator-spark  # As the operator's chart names it, in a release called spark-operator.
    cores: 1
    memory: 1g
  executor:
    instances: 3
    cores: 1
    memory: 1g
