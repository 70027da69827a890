{{- /* Without these, binds and Lease renewals queue in workload-low with the requests of every tenant's operator. */}}
{{- if (.Values.alicorn).flowSchema }}
{{- range list
  (dict "level" "leader-election" "precedence" 150 "group" "coordination.k8s.io" "resource" "leases")
  (dict "level" "workload-high" "precedence" 850 "group" "*" "resource" "*")
}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: alicorn-{{ .level }}-{{ $.Release.Namespace }}
  labels: {{- include "alicorn.labels" $ | nindent 4 }}
spec:
  priorityLevelConfiguration: {name: {{ .level }}}
  matchingPrecedence: {{ .precedence }}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {name: alicorn-scheduler, namespace: {{ quote $.Release.Namespace }}}
      resourceRules:
        - apiGroups: [{{ quote .group }}]
          resources: [{{ quote .resource }}]
          verbs: ["*"]
          namespaces: ["*"]
          clusterScope: true
{{- end }}
{{- end }}
