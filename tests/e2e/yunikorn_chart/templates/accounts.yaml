{{- range $name := list .Values.serviceAccount "yunikorn-admission-controller" }}
{{- range $kind, $version := dict "ServiceAccount" "v1" "Role" "rbac.authorization.k8s.io/v1" }}
---
apiVersion: {{ $version }}
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
{{- end }}
{{- end }}
