kind: ConfigMap
metadata: {name: yunikorn-defaults}
binaryData:
  queues.yaml.gz: H4sIAAAAAAACAytILCrJLMnMzyu2UoiuLixNLU0FsWJrYwFg2QerGgAAAA==
---
kind: List
items:
- kind: ConfigMap
  metadata: {name: yunikorn-configs}
  data:
    service.volumeBindTimeout: 10m
    log.core.level: debug
    admissionController.filtering.bypassNamespaces: ^kube-.*,^ci$
    queues.yaml: |
      partitions:
      - {name: default, queues: [{name: root}]}
