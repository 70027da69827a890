{{/* Takes the root context. */}}
{{- define "alicorn.labels" -}}
app: yunikorn
release: {{ .Release.Name | quote }}
app.kubernetes.io/name: alicorn
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes `root` and a Deployment's `name`. A selector cannot be changed, so these are YuniKorn's. */}}
{{- define "alicorn.selector" -}}
app: yunikorn
component: {{ .name }}
release: {{ .root.Release.Name | quote }}
{{- end }}
