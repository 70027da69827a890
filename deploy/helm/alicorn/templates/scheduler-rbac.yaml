{{- define "alicorn.scheduler.clusterRules" -}}
- apiGroups: [""]
  resources: [namespaces, nodes]
  verbs: [list, watch]
# It creates placeholders, and deletes them and the victims of preemption.
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch, create, delete]
- apiGroups: [""]
  resources: [pods/binding]
  verbs: [create]
- apiGroups: [""]
  resources: [pods/status]
  verbs: [patch]
# Its placeholders' and claims' owner references have blockOwnerDeletion, which OwnerReferencesPermissionEnforcement
# guards.
- apiGroups: [""]
  resources: [pods/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [persistentvolumes, persistentvolumeclaims]
  verbs: [list, watch, patch]
- apiGroups: [storage.k8s.io]
  resources: [storageclasses, csinodes, csidrivers, csistoragecapacities, volumeattachments]
  verbs: [list, watch]
- apiGroups: [resource.k8s.io]
  resources: [deviceclasses, resourceslices]
  verbs: [list, watch]
# It gets and updates a claim that the API server will not let it patch, and creates those for extended resources.
- apiGroups: [resource.k8s.io]
  resources: [resourceclaims]
  verbs: [get, list, watch, update, patch, create, delete]
# From Kubernetes 1.36, a change to a claim's allocation or consumers also takes the right to resourceclaims/binding.
- apiGroups: [resource.k8s.io]
  resources: [resourceclaims/status, resourceclaims/binding]
  verbs: [update, patch]
- apiGroups: [scheduling.k8s.io]
  resources: [priorityclasses]
  verbs: [list, watch]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [list, watch]
- apiGroups: [sparkoperator.k8s.io]
  resources: [sparkapplications]
  verbs: [list, watch]
- apiGroups: [scheduling.x-k8s.io]
  resources: [podgroups]
  verbs: [list, watch]
# Volcano's PodGroup has no status subresource, so writing its status takes a patch of the whole object.
- apiGroups: [scheduling.volcano.sh]
  resources: [podgroups]
  verbs: [list, watch, patch]
# A JobSet's Jobs say how many of a PodGroup's members can exist yet.
- apiGroups: [batch]
  resources: [jobs]
  verbs: [list, watch]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create]
# The rest is for its TLS port: who a caller is, what they may see, and how to know the API server.
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [extension-apiserver-authentication]
  verbs: [get]
- apiGroups: [apiregistration.k8s.io]
  resources: [apiservices]
  resourceNames: [v1.visibility.alicorn]
  verbs: [get, update]
{{- end }}

{{- define "alicorn.scheduler.namespaceRules" -}}
- apiGroups: [""]
  resources: [configmaps]
  verbs: [list, watch]
# The usage store. The scheduler creates these by server-side apply, which RBAC can limit to a name. They are no part
# of the release, so an upgrade or an uninstall leaves them.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames:
    - alicorn-usage
    - alicorn-usage-history
    {{- range until 64 }}
    - {{ printf "alicorn-usage-week-%02d" . }}
    {{- end }}
    {{- range until 8 }}
    - alicorn-usage-damaged-{{ . }}
    {{- end }}
  verbs: [get, create, patch]
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [alicorn-api-authorities]
  verbs: [get, update]
# RBAC cannot limit a create to a name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [alicorn]
  verbs: [get, update]
{{- end }}

{{- include "alicorn.account" (dict
  "root" .
  "name" "alicorn-scheduler"
  "clusterRules" (include "alicorn.scheduler.clusterRules" .)
  "namespaceRules" (include "alicorn.scheduler.namespaceRules" .)
) }}
