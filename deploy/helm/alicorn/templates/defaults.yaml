{{/* yunikornDefaults, laid over the values that YuniKorn has deprecated. */}}
{{- define "alicorn.defaults" -}}
{{- $deprecated := dict
  "queues.yaml" .Values.configuration
  "service.placeholderImage" .Values.placeHolderImage
  "service.operatorPlugins" .Values.operatorPlugins
}}
{{- range list "processNamespaces" "bypassNamespaces" "labelNamespaces" "noLabelNamespaces" }}
{{- $_ := set $deprecated (print "admissionController.filtering." .) (get $.Values.admissionController .) }}
{{- end }}

{{- $data := dict }}
{{- range $key, $value := $deprecated }}
{{- if $value }}{{ $_ := set $data $key $value }}{{ end }}
{{- end }}
{{- range $key, $value := .Values.yunikornDefaults }}
{{- /* toString would write a million as 1e+06. */}}
{{- $text := kindIs "string" $value | ternary $value (toJson $value) }}
{{- if not (kindIs "invalid" $value) }}{{ $_ := set $data $key $text }}{{ end }}
{{- end }}
{{- $anonymous := ((.Values.alicorn).rest).anonymous }}
{{- if not (kindIs "invalid" $anonymous) }}{{ $_ := set $data "alicorn.rest.anonymous" (toString $anonymous) }}{{ end }}
{{- toYaml $data }}
{{- end }}

{{- if not (.Values.alicorn).skipUpgradeChecks }}{{ include "alicorn.checkUpgrade" . }}{{ end }}
{{- if .Release.IsUpgrade }}{{ include "alicorn.checkIngress" . }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: yunikorn-defaults
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
data: {{- include "alicorn.defaults" . | nindent 2 }}
