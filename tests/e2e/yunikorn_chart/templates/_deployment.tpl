{{- define "selector" -}}
{app: yunikorn, component: {{ .name }}, release: {{ .release }}}
{{- end }}

{{/* A container is a name, an image section, a port's name and its number. */}}
{{- define "deployment" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .name }}}
spec:
  replicas: {{ .values.replicaCount | default 1 }}
  {{- if .values.hostNetwork }}
  strategy: {type: Recreate}
  {{- end }}
  selector: {matchLabels: {{ include "selector" . }}}
  template:
    metadata:
      labels: {{ merge (include "selector" . | fromYaml) (.values.podLabels | default dict) | toJson }}
    spec:
      serviceAccountName: {{ .account }}
      {{- if .values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      containers:
        {{- range .containers }}
        - name: {{ index . 0 }}
          image: {{ (index . 1).repository }}:{{ (index . 1).tag }}
          ports: [{name: {{ index . 2 }}, containerPort: {{ index . 3 }}}]
        {{- end }}
{{- end }}
