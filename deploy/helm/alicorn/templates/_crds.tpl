{{/* The PodGroup CRDs, by their key in alicorn.podGroupCRDs, which also names their file in crd-specs/. */}}
{{- define "alicorn.crdNames" -}}
coscheduling: podgroups.scheduling.x-k8s.io
volcano: podgroups.scheduling.volcano.sh
{{- end }}

{{/*
Takes `root` and a CRD's `name`. Not empty if the cluster has that CRD from elsewhere, or if a second tool has written
its spec: `kubectl apply` over the chart's CRD leaves Helm's annotations in place.
*/}}
{{- define "alicorn.isForeignCRD" -}}
{{- with (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" .name).metadata }}
{{- $release := dig "annotations" "meta.helm.sh/release-name" "" . }}
{{- $namespace := dig "annotations" "meta.helm.sh/release-namespace" "" . }}
{{- $writers := dict }}
{{- range .managedFields }}
{{- if hasKey .fieldsV1 "f:spec" }}{{ $_ := set $writers .manager true }}{{ end }}
{{- end }}
{{- if or (ne $release $.root.Release.Name) (ne $namespace $.root.Release.Namespace) (gt (len $writers) 1) }}yes{{ end }}
{{- end }}
{{- end }}

{{/*
Takes the same. Helm deletes an object that leaves the release, unless the live object says to keep it. A CRD that
another tool has put in place of the chart's does not say so, and would take every PodGroup with it.
*/}}
{{- define "alicorn.checkCRDIsKept" -}}
{{- if hasKey ((lookup "v1" "ConfigMap" .root.Release.Namespace "alicorn-crds").data | default dict) .name }}
{{- with (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" .name).metadata }}
{{- if ne (dig "annotations" "helm.sh/resource-policy" "" .) "keep" }}
{{- $cause := printf "This upgrade would delete the CRD %s, and every PodGroup with it." .name }}
{{- fail (printf "%s First run: kubectl annotate crd %s helm.sh/resource-policy=keep" $cause .name) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
