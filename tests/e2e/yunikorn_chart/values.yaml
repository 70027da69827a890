yunikornDefaults: {}
embedAdmissionController: true
enableWebService: true
serviceAccount: yunikorn-admin
image: {repository: apache/yunikorn, tag: scheduler-1.9.0, pullPolicy: Always}
resources: {requests: {cpu: 200m, memory: 1Gi}, limits: {cpu: 4, memory: 2Gi}}
hostNetwork: false
podLabels: {}
goGC: 100
service: {type: ClusterIP, port: 9080, portWeb: 9889}
ingress: {enabled: false}
web:
  image: {repository: apache/yunikorn, tag: web-1.9.0, pullPolicy: Always}
admissionController:
  image: {repository: apache/yunikorn, tag: admission-1.9.0, pullPolicy: Always}
  replicaCount: 1
  hostNetwork: true
