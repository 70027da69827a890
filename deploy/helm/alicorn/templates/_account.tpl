{{/*
A service account with its roles. Takes `root`, `name`, and as YAML `clusterRules` and `namespaceRules`.

The names are not YuniKorn's. Its accounts and roles are hooks, which outlive the upgrade and which a rollback needs as
they were.
*/}}
{{- define "alicorn.account" -}}
{{- $namespace := .root.Release.Namespace }}
{{- $labels := include "alicorn.labels" .root | fromYaml }}
{{- $local := dict "name" .name "namespace" $namespace "labels" $labels }}
{{- $global := dict "name" (printf "%s-%s" .name $namespace) "labels" $labels }}
{{- $roles := list (list "ClusterRole" $global .clusterRules) (list "Role" $local .namespaceRules) -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- toYaml $local | nindent 2 }}
{{- range $roles }}
{{- $kind := index . 0 }}
{{- $metadata := index . 1 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- index . 2 | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $metadata.name }}}
subjects: [{kind: ServiceAccount, name: {{ $.name }}, namespace: {{ quote $namespace }}}]
{{- end }}
{{- end }}
