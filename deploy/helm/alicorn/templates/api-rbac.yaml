{{/* Who may use the scheduler's API. Only "proxy" is a path; the scheduler asks about the other two. */}}
{{- $labels := include "alicorn.labels" . | fromYaml }}
{{- range $name, $rule := dict
  "alicorn-tenant" (dict "resources" (list "schedulers/proxy") "verbs" (list "get"))
  "alicorn-metrics" (dict "resources" (list "schedulers/metrics") "verbs" (list "get"))
  "alicorn-admin" (dict "resources" (list "schedulers/proxy" "schedulers/admin") "verbs" (list "get" "create"))
}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- toYaml $labels | nindent 4 }}
rules:
  - apiGroups: [visibility.alicorn]
    {{- toYaml $rule | nindent 4 }}
{{- end }}

{{- /* By itself the tenant's role shows only the queues' totals, which the metrics show to anybody. */}}
{{- $groups := dig "groups" dict (.Values.alicorn | default dict) }}
{{- range $role, $names := dict
  "alicorn-tenant" (dig "tenants" (list "system:authenticated") $groups)
  "alicorn-admin" (dig "administrators" list $groups)
}}
{{- if $names }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $role }}-groups
  labels: {{- toYaml $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role }}}
subjects:
  {{- range $names }}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }}}
  {{- end }}
{{- end }}
{{- end }}
