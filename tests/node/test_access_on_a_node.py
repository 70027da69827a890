"""The ways in, through the chart's own Services and over a real pod network."""

import base64
import http.client
import json
import ssl
import subprocess
import threading
from pathlib import Path

from accessing import API_SERVICE, bearer, exchange, plain
from conftest import QUEUES, Tenant
from kit import objects
from kit.control_plane import program
from kit.process import Process, eventually, free_port
from release import NAMESPACE, PATIENCE

BINARY = Path(__file__).parents[2] / "build/alicorn"
HOME = f"/api/v1/namespaces/{NAMESPACE}"


def endpoints(release, service, port_name):
    (subset,) = release.api.get(f"{HOME}/endpoints/{service}")["subsets"]
    (port,) = [found["port"] for found in subset["ports"] if found["name"] == port_name]
    assert len(subset["addresses"]) == 2
    return [(address["ip"], port) for address in subset["addresses"]]


def from_the_network(release, port_name, path):
    """What each replica answers."""
    headers = {"Host": "localhost", "X-Forwarded-For": "127.0.0.1", "X-Alicorn-Principal": "*"}
    return [
        exchange(http.client.HTTPConnection(*target, timeout=30), path, headers=headers)
        for target in endpoints(release, "yunikorn-service", port_name)
    ]


def test_the_network_gets_only_probes_and_metrics_without_names(release, tenant):
    tenant.run("zq-pod")
    for port_name in ("yunikorn-core", "yunikorn-service"):
        for route in release.rest("/api/v1/routes")["items"]:
            statuses = {reply.status for reply in from_the_network(release, port_name, route["pattern"])}
            assert statuses <= ({200} if route["needs"] == "nothing" else {401, 404}), route
        assert all("alicorn ui" in reply.text for reply in from_the_network(release, port_name, "/"))
        metrics = "".join(reply.text for reply in from_the_network(release, port_name, "/ws/v1/metrics"))
        assert 'yunikorn_queue_app{queue="root.default"' in metrics
        assert 'alicorn_resource_seconds_total{queue="root.default",resource="vcore"}' in metrics
        assert "zq" not in metrics
        assert "user=" not in metrics


def test_a_port_forward_to_either_replica_gets_everything(release, tenant):
    tenant.run("zq-pod")
    for pod in release.pods("yunikorn-scheduler"):
        port = free_port()
        command = ["port-forward", f"--namespace={NAMESPACE}", "--address=127.0.0.1", pod["metadata"]["name"]]
        log = release.plane.folder / f"forward-{port}.log"
        forwarder = Process(
            [program("kubectl"), *command, f"{port}:9080"], log, {"KUBECONFIG": str(release.plane.kubeconfig)}
        )
        try:
            eventually(lambda log=log: "Forwarding" in log.read_text(), "kubectl listens")
            assert plain(port, "/api/v1/overview").json()["role"] == "leader"
            assert "zq-pod" in plain(port, "/debug/fullstatedump").text
            assert plain(port, "/debug/fullstatedump", headers={"Host": "evil.example"}).status == 403
        finally:
            forwarder.kill()


def test_a_tenants_command_line_shows_only_its_own_namespace(release, tenant):
    neighbour = Tenant(release.api)
    neighbour.run("zq-pod")
    tenant.run("mine")
    binding = {"roleRef": {"kind": "ClusterRole", "name": "view"}, "subjects": [{"kind": "User", "name": "ann"}]}
    release.api.create(objects.named("RoleBinding", "ann", "rbac.authorization.k8s.io/v1", tenant.namespace, **binding))
    eventually(lambda: release.plane.allows("ann", "list", "pods", tenant.namespace), "the right is in force")

    def run(person, *arguments):
        kubeconfig = f"--kubeconfig={release.plane.kubeconfig_of_person(person)}"
        return subprocess.check_output([BINARY, *arguments, kubeconfig], text=True, timeout=60)

    for _ in range(8):  # The API server picks a replica at random.
        assert [app["applicationID"] for app in json.loads(run("ann", "apps", "-o", "json"))] == ["mine"]
    assert "it is bound to" in run("ann", "explain", "-n", tenant.namespace, "mine")
    assert "root.default" in run("ann", "usage")
    assert "greedy" in run("bob", "queues")
    assert json.loads(run("bob", "apps", "-o", "json")) == []
    assert release.application("zq-pod")

    release.api.delete(neighbour.path)
    eventually(lambda: not release.api.answers("GET", neighbour.path), "the namespace is deleted", PATIENCE, 0.5)


def scrape_as_the_monitor_says(release):
    (monitor,) = release.api.items(f"/apis/monitoring.coreos.com/v1/namespaces/{NAMESPACE}/servicemonitors")
    (endpoint,) = monitor["spec"]["endpoints"]

    def secret(name, key):
        return base64.b64decode(release.api.get(f"{HOME}/secrets/{name}")["data"][key]).decode()

    context = ssl.create_default_context(cadata=secret(**endpoint["tlsConfig"]["ca"]["secret"]))
    for target in endpoints(release, "alicorn-api", endpoint["port"]):
        connection = http.client.HTTPConnection(*target, timeout=30)
        connection.connect()
        connection.sock = context.wrap_socket(connection.sock, server_hostname=endpoint["tlsConfig"]["serverName"])
        token = secret(**endpoint["authorization"]["credentials"])
        yield exchange(connection, endpoint["path"], headers=bearer(token)).text


def test_the_api_service_stays_available_through_an_upgrade_that_opens_the_port(release, tenant):
    release.api.create(objects.definition("monitoring.coreos.com", "v1", "ServiceMonitor"))
    collection, _, name = API_SERVICE.rpartition("/")
    changes = release.api.watch(f"{collection}?watch=1&fieldSelector=metadata.name%3D{name}")
    seen = []

    def follow():
        for change in map(json.loads, changes):
            seen.extend((found["status"], found["message"]) for found in change["object"]["status"]["conditions"])

    threading.Thread(target=follow, daemon=True).start()
    before = {pod["metadata"]["name"] for pod in release.pods("yunikorn-scheduler")}
    try:
        release.install(
            QUEUES, rest={"anonymous": True}, serviceMonitor={"enabled": True}, env=[{"name": "NEW", "value": "pods"}]
        )
        assert not before & {pod["metadata"]["name"] for pod in release.pods()}
        assert set(seen) == {("True", "all checks passed")}

        tenant.run("zq-pod")
        assert 'user="admin"' in "".join(scrape_as_the_monitor_says(release))
        for reply in from_the_network(release, "yunikorn-core", "/debug/fullstatedump"):
            assert ("zq-pod" in reply.text, reply.headers["Access-Control-Allow-Origin"]) == (True, "*")
        assert {reply.status for reply in from_the_network(release, "yunikorn-service", "/ws/v1/clusters")} == {200}
        assert {reply.status for reply in from_the_network(release, "yunikorn-service", "/debug/fullstatedump")} == {
            404
        }
    finally:
        release.install(QUEUES)
