{{- define "alicorn.webhook.container" -}}
name: alicorn-webhook
args: [webhook]
env:
  - name: NAMESPACE
    valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
ports:
  - {name: webhook-api, containerPort: 9089, protocol: TCP}
startupProbe:
  httpGet: {scheme: HTTPS, path: /health, port: webhook-api}
  periodSeconds: 2
  timeoutSeconds: 2
  failureThreshold: 150
livenessProbe:
  httpGet: {scheme: HTTPS, path: /health, port: webhook-api}
  periodSeconds: 10
  timeoutSeconds: 5
readinessProbe:
  httpGet: {scheme: HTTPS, path: /health, port: webhook-api}
  periodSeconds: 5
  timeoutSeconds: 5
{{- /* It answers until the Service has dropped it: a pod whose review fails escapes the queues. */}}
lifecycle:
  preStop: {exec: {command: [sleep, "5"]}}
{{- end }}

{{- if .Values.embedAdmissionController }}
{{- include "alicorn.workload" (dict
  "root" .
  "name" "yunikorn-admission-controller"
  "account" "alicorn-webhook"
  "replicas" (int .Values.admissionController.replicaCount)
  "mayPause" false
  "values" .Values.admissionController
  "podSecurity" .Values.admissionPodSecurityContext
  "containerSecurity" .Values.admissionContainerSecurityContext
  "container" (include "alicorn.webhook.container" .)
) }}
---
apiVersion: v1
kind: Service
metadata:
  name: yunikorn-admission-controller-service
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" . | nindent 4 }}
spec:
  type: {{ (.Values.admissionController.service).type | default "ClusterIP" }}
  selector: {{- include "alicorn.selector" (dict "root" . "name" "yunikorn-admission-controller") | nindent 4 }}
  ports:
    - {port: 443, targetPort: webhook-api, protocol: TCP}
---
{{- /* The webhook keeps its authorities here, as YuniKorn's does. Helm leaves alone the data that a chart omits. */}}
apiVersion: v1
kind: Secret
metadata:
  name: admission-controller-secrets
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" . | nindent 4 }}
type: Opaque
{{- end }}
