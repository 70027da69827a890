group: scheduling.volcano.sh
scope: Namespaced
names: {kind: PodGroup, plural: podgroups, singular: podgroup, shortNames: [pg]}
versions:
  # Volcano's own CRD has no status subresource, and its clients write the status with the object.
  - name: v1beta1
    served: true
    storage: true
    additionalPrinterColumns:
      - {name: Phase, type: string, jsonPath: .status.phase}
      - {name: Minimum, type: integer, jsonPath: .spec.minMember}
      - {name: Queue, type: string, jsonPath: .spec.queue}
      - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: Pods that start together. A pod joins with the annotation scheduling.k8s.io/group-name.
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
                minimum: 0
              minResources:
                description: What the group needs in all, members that do not exist yet included.
                type: object
                additionalProperties: {x-kubernetes-int-or-string: true}
              queue:
                description: The queue that the group asks for. The value default asks for none.
                type: string
                default: default
              networkTopology: &topology
                description: How close together the members must run.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  mode:
                    description: With hard the tier is required, and with soft it is preferred.
                    type: string
                    enum: [hard, soft]
                    default: hard
                  highestTierAllowed:
                    description: The widest topology level that the members may span. 1 is the tightest.
                    type: integer
                    minimum: 0
                  highestTierName:
                    description: The same level, by name.
                    type: string
              subGroupPolicy:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    subGroupSize: {type: integer, format: int32, default: 1}
                    networkTopology: *topology
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
