"""How the scheduler finds its cluster, proves who it is, keeps up with it, and says why it cannot."""

import base64
import contextlib
import signal
import socket
from pathlib import Path

import pytest

from kit import objects
from kit.cluster import CONFIG, PARTITION, Cluster, queues
from kit.control_plane import ControlPlane
from kit.kubelet import Kubelet
from kit.process import consistently, eventually, free_port
from operating import EXEC_V1, operating


@pytest.fixture
def operator(cluster, tmp_path):
    with operating(cluster, tmp_path) as made:
        yield made


@pytest.fixture
def operator_with(tmp_path, request):
    """Makes an operator with an API server of its own, which has the given flags."""
    with contextlib.ExitStack() as stack:

        def make(*flags):
            plane = stack.enter_context(ControlPlane(tmp_path, flags))
            kubelet = Kubelet(plane.api)
            stack.callback(kubelet.stop)
            cluster = Cluster(plane, kubelet, request.config.getoption("--scheduler"), plane.kubeconfig, "own")
            (tmp_path / "home").mkdir()
            return stack.enter_context(operating(cluster, tmp_path / "home"))

        yield make


def encoded(text):
    return base64.b64encode(text.encode()).decode()


# Credentials


def test_yunikorns_rbac_is_enough(operator, cluster):
    operator.start(operator.kubeconfig({"token": operator.account("yunikorn-admin")}))
    operator.sees_a_pod_bound()
    eventually(lambda: cluster.events("probe-1", "Scheduled"), "the event is posted")
    cluster.submit("picky", "picky", nodeSelector={"pool": "absent"})
    eventually(lambda: cluster.scheduled_condition("picky").get("reason") == "Unschedulable", "the condition is set")
    # Only the usage history needs more, and whether its periodic write falls within this test is chance.
    failures = [line for line in operator.log.read_text().splitlines() if "Could not" in line]
    assert [line for line in failures if "Usage is kept only in memory" not in line] == []


def test_an_exec_plugins_token_is_kept_until_it_is_refused(operator):
    old, new = operator.account("old"), operator.account("new")
    extension = {"name": "client.authentication.k8s.io/exec", "extension": {"audience": "x", "version": 2}}
    user = operator.plugin({"token": old}, provideClusterInfo=True)
    operator.start(operator.kubeconfig(user, extensions=[extension]))
    operator.sees_a_pod_bound()
    (told,) = operator.plugin_calls()
    assert told["spec"] == {
        "interactive": False,
        "cluster": {
            "server": f"https://127.0.0.1:{operator.cluster.plane.port}",
            "certificate-authority-data": encoded(operator.authority.read_text()),
            "config": {"audience": "x", "version": 2},
        },
    }
    operator.reissue({"token": new})
    operator.revoke("old", old)
    operator.sees_a_pod_bound()
    assert len(operator.plugin_calls()) == 2


def test_client_certificates_come_from_files_from_data_and_from_a_plugin_that_renews_them(operator_with, tmp_path):
    operator = operator_with(f"--client-ca-file={tmp_path}/tls.crt")
    certificate, key = operator.certificate("first")
    for user in (
        {"client-certificate": "first.crt", "client-key": "first.key"},
        {"client-certificate-data": encoded(certificate), "client-key-data": encoded(key)},
    ):
        operator.start(operator.kubeconfig(user))
        operator.sees_a_pod_bound()
        operator.stop()

    def expired(certificate, key):
        return {
            "clientCertificateData": certificate,
            "clientKeyData": key,
            "expirationTimestamp": "2020-01-01T00:00:00Z",
        }

    operator.start(operator.kubeconfig(operator.plugin(expired(certificate, key))))
    operator.sees_a_pod_bound()
    renewed, renewed_key = operator.certificate("second")
    operator.reissue(expired(renewed, renewed_key))
    operator.forbid_binding("first")  # The open connections still prove that user.
    operator.sees_a_pod_bound()
    operator.stop()

    mismatched = {"client-certificate": "first.crt", "client-key": "second.key"}
    assert "certificate and key belong together" in operator.refusal(operator.kubeconfig(mismatched))


def test_impersonation_decides_what_is_allowed(operator):
    user = f"{operator.cluster.namespace}-guest"
    kubeconfig = operator.kubeconfig({**operator.admin, "as": user})
    assert "list pods" in operator.refusal(kubeconfig)
    operator.grant(user)
    operator.start(kubeconfig)
    operator.sees_a_pod_bound()


def test_kubeconfig_may_be_a_list(operator):
    first = operator.write("first.yaml", f"users:\r\n- name: me\r\n  user:\r\n    token: {operator.admin['token']}\r\n")
    second = operator.kubeconfig({"token": "overridden"})
    operator.start(KUBECONFIG=f"{operator.folder}/absent:{first}:{second}")
    operator.sees_a_pod_bound()


def test_the_home_directory_is_the_last_resort(operator):
    assert "Pass --kubeconfig FILE" in operator.refusal()
    (operator.folder / ".kube").mkdir()
    operator.kubeconfig().replace(operator.folder / ".kube" / "config")
    operator.start()
    operator.sees_a_pod_bound()


@pytest.mark.parametrize(
    "remedy", [{"tls_server_name": "127.0.0.1"}, {"insecure_skip_tls_verify": True, "certificate_authority": None}]
)
def test_a_certificate_for_another_name_needs_a_remedy(operator, remedy):
    server = f"https://localhost:{operator.cluster.plane.port}"
    assert "tls-server-name" in operator.refusal(operator.kubeconfig(server=server))
    operator.start(operator.kubeconfig(server=server, **remedy))
    operator.sees_a_pod_bound()


# Keeping up


def test_every_page_of_a_list_is_read(operator, cluster):
    cluster.api.create_all(objects.node(f"paged-{n}") for n in range(1100))
    operator.start(operator.kubeconfig())
    operator.sees_a_pod_bound()
    assert len(cluster.rest(f"{PARTITION}/nodes")) == 1101


def test_an_expired_watch_is_replaced_by_a_new_list(operator, cluster):
    operator.start(operator.kubeconfig())
    operator.sees_a_pod_bound()
    operator.child.send_signal(signal.SIGSTOP)
    # An API server's watches reach back only to its own start.
    cluster.plane.apiserver.kill()
    cluster.plane.start_apiserver()
    cluster.delete("probe-1")
    cluster.plane.apiserver.kill()
    cluster.plane.start_apiserver()
    operator.child.send_signal(signal.SIGCONT)
    operator.sees_a_pod_bound()
    assert operator.said("Listing pods again: HTTP 410")
    eventually(lambda: cluster.queue("root")["allocatedResource"]["vcore"] == 1000, "the missed deletion is inferred")


def test_one_tenants_broken_webhook_holds_up_nobody_else_and_does_not_flood_the_log(operator, cluster):
    webhook = objects.dead_webhook("tenant", "pods/binding", "CREATE", free_port())
    webhook["webhooks"][0]["matchConditions"] = [{"name": "stuck", "expression": "request.name.startsWith('stuck')"}]
    cluster.api.create(webhook)
    try:
        cluster.submit_many("stuck", 80, cpu="1m")
        operator.start(operator.kubeconfig())
        eventually(lambda: operator.said("Could not bind the pod"), "the failure is logged")
        operator.sees_a_pod_bound()
        assert operator.log.read_text().count("Could not bind") < 10
    finally:
        cluster.api.delete("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/tenant")
    cluster.settles_at("stuck", 80, 60)


def test_every_pod_is_bound_though_the_server_turns_requests_away(operator_with):
    operator = operator_with("--enable-priority-and-fairness=false", "--max-mutating-requests-inflight=4")
    operator.cluster.submit_many("many", 100, cpu="1m")
    operator.start(operator.kubeconfig({"token": operator.account("limited")}))
    operator.cluster.settles_at("many", 100, 60)
    assert operator.said("HTTP 429")


# The ConfigMaps


def test_the_config_maps_are_in_the_namespace_that_the_environment_names(operator, cluster):
    for name, data in (
        ("yunikorn-defaults", {"queues.yaml": queues("[{name: theirs}]"), "log.level": "ERROR"}),
        ("yunikorn-configs", {"queues.yaml": queues("[{name: default}, {name: ours}]")}),
    ):
        cluster.api.create(objects.named("ConfigMap", name, namespace=cluster.namespace, data=data))
    operator.start(operator.kubeconfig(), NAMESPACE=cluster.namespace)
    operator.sees_a_pod_bound()
    assert cluster.queue("root.ours")
    assert not operator.said("Serving the web UI")
    cluster.api.delete(f"/api/v1/namespaces/{cluster.namespace}/configmaps/yunikorn-configs")
    eventually(lambda: cluster.queue("root.theirs"), "the defaults apply")


def test_a_bad_reload_is_reported_on_its_config_map(operator, cluster):
    cluster.configure(queues("[{name: default}]"))
    operator.start(operator.kubeconfig())
    operator.sees_a_pod_bound()
    cluster.configure(queues('[{name: "forged\\nline"}]'))
    uid = cluster.api.get(CONFIG)["metadata"]["uid"]
    events = f"/api/v1/namespaces/default/events?fieldSelector=involvedObject.uid%3D{uid}"
    (event,) = eventually(lambda: cluster.api.items(events), "the ConfigMap has an event")
    assert event["type"] == "Warning"
    assert "queues.yaml:1" in event["message"]
    assert operator.said("default/yunikorn-configs is not valid")
    assert not operator.said("\nline")
    operator.sees_a_pod_bound()


def test_the_reload_that_turns_hot_refresh_off_is_the_last(operator, cluster):
    operator.start(operator.kubeconfig())
    operator.sees_a_pod_bound()
    cluster.configure(queues("[{name: last}]"), {"service.enableConfigHotRefresh": "false"})
    eventually(lambda: cluster.queue("root.last"), "that reload applies")
    cluster.configure(queues("[{name: ignored}]"), {"service.enableConfigHotRefresh": "true"})
    eventually(lambda: operator.said("Restart to apply"), "the change is noticed")
    consistently(lambda: not cluster.queue("root.ignored"), "it does not apply", 1)


# Starting and stopping


def test_a_failed_start_names_the_cause_and_the_fix(operator):
    closed = f"https://127.0.0.1:{free_port()}"
    cases = [
        ({"server": closed}, [closed, "cannot be reached", "Check that it is running"]),
        ({"certificate_authority": None}, ["not trusted", "Set certificate-authority"]),
        ({"user": {"token": "wrong"}}, ["HTTP 401", "Renew the token"]),
        ({"user": {}}, ["system:anonymous", "cannot list configmaps"]),
        ({"user": {"tokenFile": "absent"}}, ["absent: No such file", "correct the path"]),
        ({"user": {"auth-provider": {"name": "gcp"}}}, ['user "me": auth-provider is not supported', "exec plugin"]),
        ({"user": {"exec": {"apiVersion": EXEC_V1, "command": "./absent", "installHint": "Ask us."}}}, ["Ask us."]),
        ({"server": f"https://127.0.0.1:{operator.cluster.plane.port}/typo"}, ["does not answer as Kubernetes"]),
    ]
    for fields, phrases in cases:
        message = operator.refusal(operator.kubeconfig(**fields))
        assert all(phrase in message for phrase in phrases), message
    assert "broken:2: " in operator.refusal(operator.write("broken", "a: b\nc: d: e\n"))


def test_every_missing_permission_is_named(operator):
    message = operator.refusal(operator.kubeconfig({"token": operator.account("weak", roles=())}))
    named = [line.strip() for line in message.splitlines()[1:-1]]
    volumes = ["persistentvolumes", "persistentvolumeclaims"]
    storage = [
        f"{kind}.storage.k8s.io" for kind in ("storageclasses", "csinodes", "csidrivers", "csistoragecapacities")
    ]
    writes = ["create pods/binding", "patch pods/status", *(f"patch {kind}" for kind in volumes)]
    reads = [f"{verb} {kind}" for kind in ("nodes", *reversed(volumes), *storage) for verb in ("list", "watch")]
    assert named == writes + reads
    assert "system:kube-scheduler" in message


def test_a_busy_port_stops_the_start_before_anything_is_bound(operator, cluster):
    cluster.submit("p", "app")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = operator.refusal(operator.kubeconfig(), port)
    assert str(port) in message
    assert "--listen" in message
    assert not cluster.bound()


def test_a_bad_queue_file_stops_the_start(operator, cluster):
    cluster.configure(queues("[{name: twin}, {name: twin}]"))
    message = operator.refusal(operator.kubeconfig())
    assert all(phrase in message for phrase in ("default/yunikorn-configs", "queues.yaml:1", "twin")), message


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_a_running_scheduler_with_0(operator, number):
    operator.start(operator.kubeconfig())
    operator.sees_a_pod_bound()
    operator.child.send_signal(number)
    assert operator.child.wait(5) == 0


def test_a_signal_ends_the_wait_for_a_silent_server(operator):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(20)
        operator.start(operator.kubeconfig(server=f"https://127.0.0.1:{silent.getsockname()[1]}"))
        with silent.accept()[0]:
            operator.child.terminate()
            assert operator.child.wait(5) == 0


def test_a_signal_ends_a_plugin_that_hangs(operator):
    record = operator.folder / "pid"
    hang = {"apiVersion": EXEC_V1, "command": "sh", "args": ["-c", 'echo $$ > "$0"; exec sleep 600', str(record)]}
    operator.start(operator.kubeconfig({"exec": hang}))
    plugin = eventually(lambda: record.exists() and record.read_text().strip(), "the plugin runs")
    operator.child.terminate()
    assert operator.child.wait(5) == 0
    assert not Path("/proc", plugin).exists()
