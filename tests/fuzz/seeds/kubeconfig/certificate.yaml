current-context: here
contexts:
- {name: here, context: {cluster: prod, user: ann, namespace: ml}}
shared: &shared {server: "https://cluster.invalid:6443/prefix/", proxy-url: "http://proxy.invalid"}
clusters:
- name: prod
  cluster: {<<: *shared, certificate-authority-data: LS0tLS1CRUdJTiA=}
users:
- name: ann
  user:
    client-certificate: pki/ann.pem
    client-key: ../ann.pem
    tokenFile: token
    as: bob
    as-groups: [ops]
    as-user-extra: {example.com/team: [ml]}
