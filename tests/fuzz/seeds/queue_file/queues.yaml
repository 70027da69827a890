partitions:
- name: default
  nodesortpolicy: {type: binpacking, resourceweights: {vcore: 2.5, memory: 1}}
  preemption: {enabled: true, quotapreemptionenabled: yes}
  placementrules:
  - {name: provided, filter: {type: deny, users: ["^bot-.*"], groups: [guests]}}
  - {name: user, create: true, filter: {groups: [staff]}, parent: {name: fixed, value: root.people}}
  - {name: tag, value: namespace}
  queues:
  - name: root
    submitacl: ann,bob ops
    limits:
    - {limit: all, users: ["*"], maxapplications: 20, maxresources: {vcore: 8}}
    queues:
    - name: ml
      maxapplications: 10
      resources: &quota {guaranteed: {vcore: 500m}, max: {vcore: 16, memory: 64Gi}}
      properties: {preemption.delay: 1m, priority.offset: "-5", application.sort.policy: fair}
      limits:
      - {users: [ann], groups: [ops], maxapplications: 2, maxresources: {vcore: 4}}
      queues:
      - {name: train, maxapplications: 5, resources: {<<: *quota}}
    - {name: people, parent: true, adminacl: "*", childtemplate: {resources: *quota}}
