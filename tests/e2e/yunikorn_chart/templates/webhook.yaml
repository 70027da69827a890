{{- if .Values.embedAdmissionController }}
{{- $name := "yunikorn-admission-controller" }}
{{- $webhook := dict "name" $name "release" .Release.Name "account" $name "values" .Values.admissionController }}
{{- $_ := set $webhook "containers" (list (list $name .Values.admissionController.image "webhook-api" 9089)) }}
{{- include "deployment" $webhook }}
---
apiVersion: v1
kind: Service
metadata: {name: yunikorn-admission-controller-service}
spec:
  selector: {{ include "selector" $webhook }}
  ports: [{port: 443, targetPort: webhook-api}]
---
apiVersion: v1
kind: Secret
metadata: {name: admission-controller-secrets}
{{- end }}
