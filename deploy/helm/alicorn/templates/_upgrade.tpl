{{/* These look at the live cluster, and find nothing under `helm template`. Each takes the root context. */}}

{{/* Not empty while YuniKorn's scheduler is meant to run in the namespace. */}}
{{- define "alicorn.replacesYuniKorn" -}}
{{- range $kind := list "Deployment" "ReplicaSet" }}
{{- range $found := (lookup "apps/v1" $kind $.Release.Namespace "").items }}
{{- range $found.spec.template.spec.containers }}
{{- if and $found.spec.replicas (eq .name "yunikorn-scheduler-k8s") }}yes{{ end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "alicorn.wantedReplicas" -}}
{{- dig "replicas" 2 (.Values.alicorn | default dict) }}
{{- end }}

{{/*
Given more replicas and a new template at once, the Deployment controller first scales the old ReplicaSet. That would
start a second YuniKorn, and YuniKorn elects no leader.
*/}}
{{- define "alicorn.replicas" -}}
{{- $wanted := include "alicorn.wantedReplicas" . }}
{{- if include "alicorn.replacesYuniKorn" . }}{{ min $wanted 1 }}{{ else }}{{ $wanted }}{{ end }}
{{- end }}

{{/* `--set` without `-f` drops every earlier value. This refuses the two results that would reach tenants. */}}
{{- define "alicorn.checkUpgrade" -}}
{{- $advice := "Helm forgets a release's values when it is given new ones: pass your values file with -f, or add" }}
{{- $advice = cat $advice "--reset-then-reuse-values. If you mean it, add --set alicorn.skipUpgradeChecks=true." }}

{{- /* The choice for the port may be the only value that --set has left, and may be taken back. */}}
{{- $next := omit (include "alicorn.defaults" . | fromYaml) "alicorn.rest.anonymous" }}
{{- range $key, $_ := omit ((lookup "v1" "ConfigMap" .Release.Namespace "yunikorn-defaults").data | default dict) "alicorn.rest.anonymous" }}
{{- if and (not (hasKey $next $key)) (or (empty $next) (hasSuffix ".yaml" $key)) }}
{{- fail (printf "The ConfigMap %s/yunikorn-defaults would lose %s. %s" $.Release.Namespace $key $advice) }}
{{- end }}
{{- end }}

{{- if and .Values.embedAdmissionController (include "alicorn.replacesYuniKorn" .) }}
{{- if not (lookup "apps/v1" "Deployment" .Release.Namespace "yunikorn-admission-controller") }}
{{- $cause := "YuniKorn runs without its admission webhook, but embedAdmissionController is now true." }}
{{- fail (cat $cause "That would send every new pod to Alicorn." $advice) }}
{{- end }}
{{- end }}
{{- end }}

{{/* The name of an Ingress to the scheduler, the chart's or another, while nobody has said whether the port is open. */}}
{{- define "alicorn.undecidedIngress" -}}
{{- $overrides := (lookup "v1" "ConfigMap" .Release.Namespace "yunikorn-configs").data | default dict }}
{{- if not (hasKey (merge (include "alicorn.defaults" . | fromYaml) $overrides) "alicorn.rest.anonymous") }}
{{- $name := and .Values.ingress.enabled .Values.enableWebService | ternary "yunikorn-ingress" "" }}
{{- range (lookup "networking.k8s.io/v1" "Ingress" .Release.Namespace "").items }}
{{- $isOurs := eq (dig "annotations" "meta.helm.sh/release-name" "" .metadata) $.Release.Name }}
{{- if and (not $isOurs) (toJson .spec | contains `"name":"yunikorn-service"`) }}{{ $name = .metadata.name }}{{ end }}
{{- end }}
{{- $name }}
{{- end }}
{{- end }}

{{/* Whoever comes through an Ingress has no identity, and would get only 401s after the upgrade. */}}
{{- define "alicorn.checkIngress" -}}
{{- with include "alicorn.undecidedIngress" . }}
{{- $cause := printf "The Ingress %s leads to the scheduler, which shows nothing to callers without an identity." . }}
{{- $open := "Set the value alicorn.rest.anonymous to true to show every tenant's jobs to all who reach the port," }}
{{- fail (cat $cause $open "as YuniKorn does, or to false to keep it closed and have people run `alicorn ui`.") }}
{{- end }}
{{- end }}
