{{/* These are templates, because Helm's crds/ folder is not optional and is not read by an upgrade. */}}
{{- $installed := dict }}
{{- range $api, $name := include "alicorn.crdNames" . | fromYaml }}
{{- $crd := dict "root" $ "name" $name }}
{{- if and (dig "podGroupCRDs" $api false ($.Values.alicorn | default dict)) (not (include "alicorn.isForeignCRD" $crd)) }}
{{- $_ := set $installed $name "installed" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $name }}
  labels: {{- include "alicorn.labels" $ | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec: {{- $.Files.Get (printf "crd-specs/%s.yaml" $api) | fromYaml | toYaml | nindent 2 }}
{{- else }}
{{- include "alicorn.checkCRDIsKept" $crd }}
{{- end }}
{{- end }}

{{- /* A template cannot read the last revision's manifest, so this tells the next upgrade which CRDs are in it. */}}
{{- with $installed }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: alicorn-crds
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" $ | nindent 4 }}
data: {{- toYaml . | nindent 2 }}
{{- end }}
