"""Starts the scheduler as an operator would, with credentials of the test's choosing."""

import contextlib
import json
import os
import shlex
import subprocess
import sys

from kit import objects
from kit.api import Api
from kit.process import eventually, free_port

RBAC = "rbac.authorization.k8s.io"
EXEC_V1 = "client.authentication.k8s.io/v1"
READ = ["get", "list", "watch"]
# Logs what it is told, and issues whatever the file named by its argument holds.
PLUGIN = f"""#!{sys.executable}
import json, os, sys
told = json.loads(os.environ["KUBERNETES_EXEC_INFO"])
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps(told), file=calls)
status = json.load(open(sys.argv[1]))
print(json.dumps({{"apiVersion": told["apiVersion"], "kind": "ExecCredential", "status": status}}))
"""


class Operator:
    """Writes kubeconfigs, grants access and starts the scheduler, in an environment that names no other cluster."""

    def __init__(self, cluster, folder):
        self.cluster, self.api, self.folder = cluster, cluster.api, folder
        self.authority = cluster.plane.folder / "tls.crt"
        self.admin = json.loads(cluster.plane.kubeconfig.read_text())["users"][0]["user"]
        self.may = cluster.plane.allows
        self.log = folder / "scheduler.log"
        self.child = None
        self.pods = 0

    def kubeconfig(self, user=None, **cluster_fields):
        fields = {
            "server": f"https://127.0.0.1:{self.cluster.plane.port}",
            "certificate-authority": str(self.authority),
            **{name.replace("_", "-"): value for name, value in cluster_fields.items()},
        }
        content = {
            "current-context": "here",
            "contexts": [{"name": "here", "context": {"cluster": "test", "user": "me"}}],
            "clusters": [{"name": "test", "cluster": fields}],
            "users": [{"name": "me", "user": self.admin if user is None else user}],
        }
        return self.write("kubeconfig", json.dumps(content))

    def write(self, name, text):
        staged = self.folder / "staged"
        staged.write_text(text)
        return staged.replace(self.folder / name)

    def plugin(self, status, **fields):
        self.write("plugin", PLUGIN).chmod(0o755)
        return {
            "exec": {
                "apiVersion": EXEC_V1,
                "command": "./plugin",
                "args": [str(self.write("issued $(x).json", json.dumps(status)))],
                "env": [{"name": "CALLS", "value": str(self.folder / "calls")}],
                **fields,
            }
        }

    def reissue(self, status):
        self.write("issued $(x).json", json.dumps(status))

    def plugin_calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]

    def grant(self, user, roles=("system:kube-scheduler", "system:volume-scheduler")):
        """The roles that YuniKorn's chart gives its scheduler."""
        name = user.replace(":", "-")
        rules = [
            {"apiGroups": [""], "resources": ["namespaces"], "verbs": READ},
            {"apiGroups": [""], "resources": ["pods"], "verbs": [*READ, "create", "patch", "update", "delete"]},
            {"apiGroups": ["scheduling.k8s.io"], "resources": ["priorityclasses"], "verbs": READ},
            {"apiGroups": ["storage.k8s.io"], "resources": ["volumeattachments"], "verbs": READ},
        ]
        local_rules = [{"apiGroups": [""], "resources": ["configmaps"], "verbs": READ}]
        self.api.create(objects.named("ClusterRole", name, f"{RBAC}/v1", rules=rules))
        self.api.create(objects.named("Role", name, f"{RBAC}/v1", "default", rules=local_rules))
        bindings = [("ClusterRole", role, None) for role in (name, *roles)] + [("Role", name, "default")]
        for kind, role, namespace in bindings:
            fields = {"subjects": [{"kind": "User", "name": user}], "roleRef": {"kind": kind, "name": role}}
            self.api.create(objects.named(f"{kind}Binding", f"{name}-{role}", f"{RBAC}/v1", namespace, **fields))
        eventually(lambda: self.may(user, "list", "configmaps") and self.may(user, "list", "pods"), "it is granted")
        if roles:
            eventually(lambda: self.may(user, "create", "bindings"), "the built-in roles are granted")

    def forbid_binding(self, user):
        self.api.delete(f"/apis/{RBAC}/v1/clusterrolebindings/{user.replace(':', '-')}-system:kube-scheduler")
        eventually(lambda: not self.may(user, "create", "bindings"), "the role is withdrawn")

    def account(self, name, **grant):
        """The token of a new service account."""
        namespace = self.cluster.namespace
        self.api.create(objects.named("ServiceAccount", name, namespace=namespace))
        self.grant(f"system:serviceaccount:{namespace}:{name}", **grant)
        return self.cluster.plane.token_of(namespace, name)

    def revoke(self, name, token):
        self.api.delete(f"/api/v1/namespaces/{self.cluster.namespace}/serviceaccounts/{name}")
        holder = Api(self.cluster.plane.port, token, str(self.authority))
        eventually(lambda: not holder.answers("GET", "/api/v1/nodes"), "the server's cache forgets the token", 30)

    def certificate(self, user):
        """The PEM certificate and key of a new user."""
        files = [self.folder / f"{user}.crt", self.folder / f"{user}.key"]
        request = shlex.split(f"openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN={user}")
        signer = ["-CA", self.authority, "-CAkey", self.authority.with_suffix(".key")]
        subprocess.run([*request, *signer, "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
        self.grant(user)
        return [file.read_text() for file in files]

    def start(self, kubeconfig=None, port=None, **variables):
        self.cluster.port = port or free_port()
        command = shlex.split(self.cluster.command.format(port=self.cluster.port))
        command += ["--kubeconfig", kubeconfig] if kubeconfig else []
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), **variables}
        with self.log.open("wb") as log:
            self.child = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def stop(self):
        if self.child:
            self.child.kill()
            self.child.wait()

    def said(self, words):
        return words in self.log.read_text()

    def refusal(self, *arguments, **variables):
        self.start(*arguments, **variables)
        assert self.child.wait(60) == 1, self.log.read_text()
        return self.log.read_text()

    def sees_a_pod_bound(self):
        self.pods += 1
        name = f"probe-{self.pods}"
        self.cluster.submit(name, name)

        def bound():
            assert self.child.poll() is None, self.log.read_text()
            return self.cluster.bound(name)

        eventually(bound, f"{name} is bound", 60)


@contextlib.contextmanager
def operating(cluster, folder):
    cluster.add_node("n1", "16")
    made = Operator(cluster, folder)
    try:
        yield made
    finally:
        made.stop()
