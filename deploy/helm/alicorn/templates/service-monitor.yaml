{{- $monitor := (.Values.alicorn).serviceMonitor | default dict }}
{{- if $monitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: alicorn-scheduler
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge dict ($monitor.labels | default dict) (include "alicorn.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
      app.kubernetes.io/component: api
  endpoints:
    - port: https
      scheme: https
      path: /ws/v1/metrics
      authorization:
        credentials: {name: alicorn-metrics-token, key: token}
      tlsConfig:
        serverName: alicorn-api.{{ .Release.Namespace }}.svc
        ca:
          secret: {name: alicorn-api-authorities, key: ca.crt}
      # The labels that a scrape of port 9080 has, which dashboards and alerts may select by.
      relabelings:
        - {action: replace, targetLabel: job, replacement: yunikorn-service}
        - {action: replace, targetLabel: service, replacement: yunikorn-service}
      {{- with $monitor.interval }}
      interval: {{ quote . }}
      {{- end }}
---
{{- /* An account that can do nothing else, so that Prometheus need not send its own token. */}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: alicorn-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" . | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  name: alicorn-metrics-token
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" . | nindent 4 }}
  annotations:
    kubernetes.io/service-account.name: alicorn-metrics
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: alicorn-metrics-{{ .Release.Namespace }}
  labels: {{- include "alicorn.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: alicorn-metrics}
subjects: [{kind: ServiceAccount, name: alicorn-metrics, namespace: {{ .Release.Namespace | quote }}}]
{{- end }}
