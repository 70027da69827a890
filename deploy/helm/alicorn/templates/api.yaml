{{- $api := (.Values.alicorn).apiService | default dict }}
{{- $labels := include "alicorn.labels" . | fromYaml }}
{{- /* Apart from yunikorn-service, whose type may expose it outside the cluster. */ -}}
apiVersion: v1
kind: Service
metadata:
  name: alicorn-api
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- toYaml $labels | nindent 4 }}
    app.kubernetes.io/component: api
spec:
  selector: {{- include "alicorn.selector" (dict "root" . "name" "yunikorn-scheduler") | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https, protocol: TCP}
---
{{- /* The schedulers keep their authorities here. Helm leaves alone the data that a chart omits. */}}
apiVersion: v1
kind: Secret
metadata:
  name: alicorn-api-authorities
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- toYaml $labels | nindent 4 }}
type: Opaque

{{- if dig "enabled" true $api }}
---
{{- /* The schedulers add the caBundle. Helm owns the rest, so a rollback or an uninstall removes it. */}}
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.visibility.alicorn
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  group: visibility.alicorn
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {name: alicorn-api, namespace: {{ .Release.Namespace | quote }}, port: 443}
{{- end }}
