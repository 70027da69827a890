{{- $ingress := .Values.ingress }}
{{- if and $ingress.enabled .Values.enableWebService }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: yunikorn-ingress
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" . | nindent 4 }}
  {{- with $ingress.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $ingress.ingressClassName }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tls }}
  tls: {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    {{- if not $ingress.hosts }}
    {{- fail "ingress.enabled is true, but ingress.hosts is empty. Write, say, [{host: queues.example.com}]." }}
    {{- end }}
    {{- range $ingress.hosts }}
    - host: {{ .host | default "" | quote }}
      http:
        paths:
          {{- range .paths | default (list "/") }}
          {{- $path := kindIs "map" . | ternary . (dict "path" .) }}
          - path: {{ quote $path.path }}
            pathType: {{ coalesce $path.pathType $ingress.pathType "Prefix" }}
            backend:
              service:
                name: yunikorn-service
                port:
                  number: {{ $.Values.service.portWeb }}
          {{- end }}
    {{- end }}
{{- end }}
