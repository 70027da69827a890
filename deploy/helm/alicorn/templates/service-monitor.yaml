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
      app.kubernetes.io/component: scheduler
  endpoints:
    - port: yunikorn-core
      path: /ws/v1/metrics
      {{- with $monitor.interval }}
      interval: {{ quote . }}
      {{- end }}
{{- end }}
