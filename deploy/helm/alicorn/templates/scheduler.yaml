{{- define "alicorn.scheduler.container" -}}
{{- /* Alicorn waits for any container named yunikorn-scheduler-k8s, so ours must not be. */ -}}
name: alicorn-scheduler
args:
  - run
  - --leader-elect
  - --tls-listen=:9088
  {{- if .Values.enableWebService }}
  - --web-listen=:9889
  {{- end }}
env:
  - name: NAMESPACE
    valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
  - name: POD_IP
    valueFrom: {fieldRef: {fieldPath: status.podIP}}
  {{- with (.Values.alicorn).env }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- /* With YuniKorn's names for the ports, the Service reaches either scheduler while one replaces the other. */}}
ports:
  - {name: http1, containerPort: 9080, protocol: TCP}
  {{- if .Values.enableWebService }}
  - {name: http2, containerPort: 9889, protocol: TCP}
  {{- end }}
  - {name: https, containerPort: 9088, protocol: TCP}
startupProbe:
  httpGet: {path: /healthz, port: http1}
  periodSeconds: 2
  timeoutSeconds: 2
  failureThreshold: 150
livenessProbe:
  httpGet: {path: /healthz, port: http1}
  periodSeconds: 10
  timeoutSeconds: 5
readinessProbe:
  httpGet: {path: /readyz, port: http1}
  periodSeconds: 5
  timeoutSeconds: 5
{{- /* It answers until the Services have dropped it, so that the APIService stays available. */}}
lifecycle:
  preStop: {exec: {command: [sleep, "5"]}}
{{- if (.Values.alicorn).ldapSecret }}
volumeMounts:
  - {name: ldap, mountPath: /run/secrets/ldap, readOnly: true}
{{- end }}
{{- end }}

{{- $volumes := list }}
{{- with (.Values.alicorn).ldapSecret }}
{{- $volumes = list (dict "name" "ldap" "secret" (dict "secretName" .)) }}
{{- end }}

{{- include "alicorn.workload" (dict
  "root" .
  "name" "yunikorn-scheduler"
  "account" "alicorn-scheduler"
  "replicas" (include "alicorn.replicas" . | int)
  "mayPause" true
  "values" .Values.AsMap
  "podSecurity" .Values.podSecurityContext
  "containerSecurity" .Values.schedulerSecurityContext
  "container" (include "alicorn.scheduler.container" .)
  "volumes" $volumes
) }}
---
apiVersion: v1
kind: Service
metadata:
  name: yunikorn-service
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "alicorn.labels" . | nindent 4 }}
    app.kubernetes.io/component: scheduler
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "alicorn.selector" (dict "root" . "name" "yunikorn-scheduler") | nindent 4 }}
  ports:
    - {name: yunikorn-core, port: {{ .Values.service.port }}, targetPort: http1, protocol: TCP}
    {{- if .Values.enableWebService }}
    - {name: yunikorn-service, port: {{ .Values.service.portWeb }}, targetPort: http2, protocol: TCP}
    {{- end }}
