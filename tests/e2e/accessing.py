"""The chart's APIService and roles, before a scheduler on loopback, and the ways in which a caller can come."""

import base64
import contextlib
import copy
import http.client
import json
import ssl
from dataclasses import dataclass

import yaml

from kit import objects
from kit.api import PROXY, collection_of
from kit.helm import CHART, helm
from kit.process import eventually, free_port

API_SERVICE = "/apis/apiregistration.k8s.io/v1/apiservices/v1.visibility.alicorn"
AUTHORITIES = "/api/v1/namespaces/default/secrets/alicorn-api-authorities"
SERVER_NAME = "alicorn-api.default.svc"
RBAC = "rbac.authorization.k8s.io"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    def json(self):
        assert self.status == 200, self.text
        return json.loads(self.text)


def exchange(connection, path, method="GET", headers=None):
    body = "partitions: [{name: default, queues: [{name: root}]}]" if method == "POST" else None
    with contextlib.closing(connection):
        connection.request(method, path, body, {"Content-Type": "application/yaml", **(headers or {})})
        response = connection.getresponse()
        is_stream = response.status == 200 and "events/stream" in path
        return Reply(response.status, response.headers, (response.read1() if is_stream else response.read()).decode())


def plain(port, path, method="GET", headers=None):
    return exchange(http.client.HTTPConnection("127.0.0.1", port, timeout=30), path, method, headers)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Replica:
    def __init__(self, cluster, flags):
        self.tls_port, self.web_port = free_port(), free_port()
        cluster.start(flags=f"--tls-listen 127.0.0.1:{self.tls_port} --web-listen 127.0.0.1:{self.web_port} {flags}")
        self.process, self.port, self.cluster = cluster.schedulers[-1], cluster.port, copy.copy(cluster)

    def becomes(self, role):
        eventually(lambda: plain(self.port, "/readyz").text == f"ok: {role}\n", f"the replica is {role}", 90)

    def authorities(self):
        return base64.b64decode(self.cluster.api.get(AUTHORITIES)["data"]["ca.crt"]).decode()

    def tls(self, path, method="GET", headers=None, certificate=None):
        """Straight to the TLS port, which must prove its name."""
        context = ssl.create_default_context(cadata=self.authorities())
        if certificate:
            context.load_cert_chain(f"{certificate}.crt", f"{certificate}.key")
        connection = http.client.HTTPConnection("127.0.0.1", self.tls_port, timeout=30)
        connection.connect()
        connection.sock = context.wrap_socket(connection.sock, server_hostname=SERVER_NAME)
        return exchange(connection, path, method, headers)


class Installation:
    """The group platform has the administrators."""

    def __init__(self, cluster):
        self.cluster, self.api, self.plane = cluster, cluster.api, cluster.plane
        self._made = []

    def install(self, authorities):
        files = [f"--show-only=templates/{name}.yaml" for name in ("api", "api-rbac")]
        rendered = helm(
            self.plane, "default", "template", CHART, "--set=alicorn.groups.administrators={platform}", *files
        )
        for made in filter(None, yaml.safe_load_all(rendered)):
            if made["kind"] == "Service":  # The API server calls no endpoint on loopback, but it does call a name.
                made["spec"] = {"type": "ExternalName", "externalName": "127.0.0.1"}
            if made["kind"] == "APIService":
                made["spec"]["service"]["port"] = free_port()
            if made["kind"] == "Secret":
                made["data"] = authorities
            self.create(made)

    def create(self, made):
        self.api.create(made)
        self._made.append(f"{collection_of(made)}/{made['metadata']['name']}")
        return self._made[-1]

    def remove(self):
        for path in reversed(self._made):
            self.api.delete(path)

    def start(self, flags="", role="leader"):
        replica = Replica(self.cluster, flags)
        replica.becomes(role)
        return replica

    def route_to(self, replica):
        self.api.patch(API_SERVICE, {"spec": {"service": {"port": replica.tls_port}}})
        own = replica.tls("/ws/v1/metrics").text.partition("\nprocess_start_time_seconds ")[2].split()[0]
        eventually(lambda: own in self.through_api("ada", "/ws/v1/metrics").text, "the APIService leads there", 60)

    def through_api(self, person, path, method="GET", headers=None):
        context = ssl.create_default_context(cafile=self.plane.folder / "tls.crt")
        connection = http.client.HTTPSConnection("127.0.0.1", self.plane.port, context=context, timeout=30)
        return exchange(connection, PROXY + path, method, {**bearer(self.plane.tokens[person]), **(headers or {})})

    def bind(self, user, role, namespace=None):
        """Gives a user a ClusterRole, and returns the binding's path."""
        spec = {"roleRef": {"kind": "ClusterRole", "name": role}, "subjects": [{"kind": "User", "name": user}]}
        kind = "RoleBinding" if namespace else "ClusterRoleBinding"
        return self.create(objects.named(kind, f"{user}-{role}", f"{RBAC}/v1", namespace, **spec))

    def let_list(self, user, resource, namespace=None):
        role = f"list-{resource}-{len(self._made)}"
        rules = [{"apiGroups": [""], "resources": [resource], "verbs": ["list"]}]
        self.create(objects.named("ClusterRole", role, f"{RBAC}/v1", rules=rules))
        binding = self.bind(user, role, namespace)
        eventually(lambda: self.plane.allows(user, "list", resource, namespace or ""), "the right is in force")
        return binding

    def account(self, namespace, name):
        """A new service account's user name and token."""
        self.create(objects.named("ServiceAccount", name, namespace=namespace))
        return f"system:serviceaccount:{namespace}:{name}", self.plane.token_of(namespace, name)
