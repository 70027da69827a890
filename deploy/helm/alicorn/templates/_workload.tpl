{{/*
A Deployment and its disruption budget. Takes:
  root                the root context
  name, account       of the Deployment, and of its service account
  replicas
  mayPause            whether an update may leave no pod running for a moment
  values              the section with resources, hostNetwork, nodeSelector and so on
  podSecurity         the user's security contexts
  containerSecurity
  container, volumes  what is particular to it; the container as YAML
*/}}
{{- define "alicorn.workload" -}}
{{- $selector := include "alicorn.selector" . | fromYaml }}
{{- $image := (.root.Values.alicorn).image | default dict }}
{{- /* A tag such as 20240131 is read as a number, which would be printed with an exponent. */}}
{{- $tag := $image.tag | default .root.Chart.AppVersion | toJson | trimAll "\"" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .name }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" .root | nindent 4 }}
spec:
  replicas: {{ .replicas }}
  strategy: {{- include "alicorn.strategy" . | nindent 4 }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge dict $selector (.values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ .account }}
      securityContext: {{- include "alicorn.podSecurity" . | nindent 8 }}
      {{- if .values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- toYaml $selector | nindent 14 }}
      {{- with .root.Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - {{ kindIs "map" . | ternary . (dict "name" .) | toJson }}
        {{- end }}
      {{- end }}
      containers:
        - {{- .container | nindent 10 }}
          image: "{{ $image.repository | default "alicorn" }}:{{ $tag }}"
          imagePullPolicy: {{ $image.pullPolicy | default "IfNotPresent" }}
          resources: {{- .values.resources | default dict | toYaml | nindent 12 }}
          securityContext: {{- include "alicorn.containerSecurity" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
      {{- with .volumes }}
      volumes: {{- toYaml . | nindent 8 }}
      {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .account }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{- include "alicorn.labels" .root | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
{{- end }}

{{/*
One pod stays until a new one is Ready. On the host network an extra pod needs an extra node, so it is the last resort.

Server-side apply cannot change to Recreate while rollingUpdate has fields that Helm does not own. So this is never
Recreate, and it names both fields, for a rollback to YuniKorn's Recreate.
*/}}
{{- define "alicorn.strategy" -}}
{{- $spare := sub .replicas 1 | max 0 -}}
type: RollingUpdate
{{- if and .values.hostNetwork (or $spare .mayPause) }}
rollingUpdate: {maxSurge: 0, maxUnavailable: {{ max $spare 1 }}}
{{- else }}
rollingUpdate: {maxSurge: 1, maxUnavailable: {{ $spare }}}
{{- end }}
{{- end }}

{{/* The user's fields win, and ours give way where Kubernetes would refuse the mixture. The image names the user. */}}
{{- define "alicorn.podSecurity" -}}
{{- $users := list (.podSecurity).runAsUser (.containerSecurity).runAsUser | toStrings }}
{{- $ours := dict "runAsNonRoot" (not (has "0" $users)) "seccompProfile" (dict "type" "RuntimeDefault") }}
{{- mergeOverwrite $ours (.podSecurity | default dict) | toYaml }}
{{- end }}

{{- define "alicorn.containerSecurity" -}}
{{- $theirs := .containerSecurity | default dict }}
{{- $escalates := or $theirs.privileged (($theirs.capabilities).add | default list | has "CAP_SYS_ADMIN") }}
{{- $ours := dict "allowPrivilegeEscalation" $escalates "readOnlyRootFilesystem" true }}
{{- mergeOverwrite $ours (dict "capabilities" (dict "drop" (list "ALL"))) $theirs | toYaml }}
{{- end }}
