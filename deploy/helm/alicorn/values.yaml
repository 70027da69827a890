# Alicorn's own values. `helm upgrade --reuse-values` reads none of these defaults, so the templates repeat those that
# are not empty.
alicorn:
  # One image runs the scheduler and the webhook. YuniKorn's `image` values are ignored.
  image:
    repository: alicorn
    # Empty means the chart's appVersion.
    tag: ""
    pullPolicy: IfNotPresent
  # Schedulers. One leads and the others stand by.
  replicas: 2
  # More environment variables for the scheduler, as in a container.
  env: []
  # A Secret with the settings of the ldap group resolver, one key for each.
  ldapSecret: ""
  # Gives the scheduler's requests the API server's priority levels that kube-scheduler has.
  flowSchema: false
  # Installs the CRD of that PodGroup API, unless the cluster has it from elsewhere. An uninstall keeps it.
  podGroupCRDs:
    coscheduling: false
    volcano: false
  # Lets people use the command line and the web UI with their kubeconfigs. The API server must reach port 9088.
  apiService:
    enabled: true
  # These are bound to the ClusterRoles alicorn-tenant and alicorn-admin. A tenant sees only the namespaces in which
  # they may list pods. Whoever is cluster-admin is an administrator already. For no group, write [].
  groups:
    tenants: [system:authenticated]
    administrators: []
  # With `anonymous: true`, ports 9080 and 9889 show everything to everybody, as YuniKorn's do.
  rest: {}
  # Needs the Prometheus Operator.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: ""
  # Goes ahead with an upgrade that looks as if it had lost the release's values.
  skipUpgradeChecks: false

# Everything below means what it does in YuniKorn's chart.

# The ConfigMap yunikorn-defaults: settings, and queues.yaml. The ConfigMap yunikorn-configs is yours, and overrides it.
yunikornDefaults: {}

# Names of Secrets.
imagePullSecrets: []

# The scheduler's pods.
resources:
  requests: {cpu: 200m, memory: 512Mi}
  limits: {cpu: 4, memory: 2Gi}
# Each replica then needs a node of its own.
hostNetwork: false
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
podLabels: {}
podAnnotations: {}
# These are laid over contexts that meet the Pod Security Standard "restricted".
podSecurityContext: {}
schedulerSecurityContext: {}

service:
  type: ClusterIP
  port: 9080
  # The same as `port`, without /debug/.
  portWeb: 9889
# Whether there is portWeb, and so whether there can be an Ingress.
enableWebService: true

# It needs alicorn.rest.anonymous, and authentication of your own in front of it.
ingress:
  enabled: false
  ingressClassName: ""
  annotations: {}
  # As in [{host: queues.example.com, paths: [/]}].
  hosts: []
  pathType: Prefix
  tls: []

# The admission webhook sends the pods of every namespace but kube-system to Alicorn, and records who submitted them.
embedAdmissionController: true
admissionController:
  replicaCount: 2
  # Some API servers cannot reach the pod network. It takes two nodes: on one, set this to false.
  hostNetwork: true
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {cpu: 500m, memory: 500Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podLabels: {}
  podAnnotations: {}
  service:
    type: ClusterIP
admissionPodSecurityContext: {}
admissionContainerSecurityContext: {}
