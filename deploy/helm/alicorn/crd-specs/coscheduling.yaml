group: scheduling.x-k8s.io
scope: Namespaced
names: {kind: PodGroup, plural: podgroups, singular: podgroup, shortNames: [pg]}
versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns:
      - {name: Minimum, type: integer, jsonPath: .spec.minMember}
      - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: Pods that start together. A pod joins with the label scheduling.x-k8s.io/pod-group.
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              minMember:
                description: No member is bound until this many can be.
                type: integer
                format: int32
                minimum: 1
              minResources:
                description: What the group needs in all, members that do not exist yet included.
                type: object
                additionalProperties: {x-kubernetes-int-or-string: true}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
