{{- define "alicorn.webhook.clusterRules" -}}
- apiGroups: [""]
  resources: [namespaces]
  verbs: [list, watch]
- apiGroups: [scheduling.k8s.io]
  resources: [priorityclasses]
  verbs: [list, watch]
# It registers itself. The chart cannot: Helm does not own the configurations that YuniKorn's webhook has made.
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  verbs: [create]
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations]
  resourceNames: [yunikorn-admission-controller-mutations]
  verbs: [get, update]
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations]
  resourceNames: [yunikorn-admission-controller-validations]
  verbs: [get, update]
{{- end }}

{{- define "alicorn.webhook.namespaceRules" -}}
- apiGroups: [""]
  resources: [configmaps]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [admission-controller-secrets]
  verbs: [get, update]
{{- end }}

{{- if .Values.embedAdmissionController }}
{{- include "alicorn.account" (dict
  "root" .
  "name" "alicorn-webhook"
  "clusterRules" (include "alicorn.webhook.clusterRules" .)
  "namespaceRules" (include "alicorn.webhook.namespaceRules" .)
) }}
{{- end }}
