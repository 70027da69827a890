{{- $scheduler := dict "name" "yunikorn-scheduler" "release" .Release.Name "account" .Values.serviceAccount }}
{{- $_ := set $scheduler "values" .Values }}
{{- $_ := set $scheduler "containers" (list
  (list "yunikorn-scheduler-k8s" .Values.image "http1" 9080)
  (list "yunikorn-scheduler-web" .Values.web.image "http2" 9889)
) }}
{{- include "deployment" $scheduler }}
---
apiVersion: v1
kind: Service
metadata: {name: yunikorn-service}
spec:
  selector: {{ include "selector" $scheduler }}
  ports:
    - {name: yunikorn-core, port: {{ .Values.service.port }}, targetPort: http1}
    - {name: yunikorn-service, port: {{ .Values.service.portWeb }}, targetPort: http2}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: yunikorn-defaults
  annotations: {helm.sh/resource-policy: keep}
data: {{ toJson .Values.yunikornDefaults }}
