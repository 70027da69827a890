"""An API server behind a load balancer turns HTTP/2 connections away at random, to spread its clients."""

import json
import re
import signal
import time

import pytest

from kit import objects
from kit.cluster import Cluster
from kit.control_plane import ControlPlane
from kit.kubelet import Kubelet
from kit.process import eventually
from kit.tunnel import Tunnels
from operating import Operator

PODS = 600
AUDIT_BINDS = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "rules": [{"level": "Metadata", "resources": [{"resources": ["pods/binding"]}]}],
}


@pytest.fixture
def cluster(tmp_path, request):
    """Its pods wait for a node."""
    (tmp_path / "audit.json").write_text(json.dumps(AUDIT_BINDS))
    audit = (f"--audit-policy-file={tmp_path}/audit.json", f"--audit-log-path={tmp_path}/audit.log")
    with ControlPlane(tmp_path, ("--goaway-chance=0.02", *audit)) as plane:
        made = Cluster(plane, Kubelet(plane.api), request.config.getoption("--scheduler"), plane.kubeconfig, "team")
        made.api.create_all(objects.pod("team", f"p{n}", "job") for n in range(PODS))
        yield made
        made.kubelet.stop()
        made.kill()


def add_node_for_all(cluster):
    cluster.add_node("n1", str(PODS), memory="1Ti", extra={"pods": str(PODS)})


def test_a_goaway_fails_no_write_even_if_it_is_read_late(cluster):
    def run_for(seconds):
        scheduler.signal(signal.SIGCONT)
        time.sleep(seconds)
        scheduler.signal(signal.SIGSTOP)

    cluster.start()
    scheduler = cluster.schedulers[0]
    # A condition that its pod's bind overtakes is rightly refused with a 409, with or without a GOAWAY.
    eventually(lambda: all(pod["status"].get("conditions") for pod in cluster.pods()), "every pod has a condition", 60)
    run_for(0)
    add_node_for_all(cluster)
    bound = eventually(lambda: run_for(0.05) or cluster.bound(), "binds are in flight", 60)
    assert len(bound) < PODS
    for _ in range(3):
        time.sleep(1.2)
        run_for(0.1)
    scheduler.signal(signal.SIGCONT)
    eventually(lambda: len(cluster.bound()) == PODS, "every pod is bound", 120, 1)
    assert re.findall(r"\nalicorn_api_errors_total\S+", cluster.http("/ws/v1/metrics")[1]) == []


def test_a_goaway_costs_one_new_connection_and_not_one_for_each_write(cluster, tmp_path):
    """The start takes about 16 connections, and the binds meet about 12 GOAWAYs."""
    add_node_for_all(cluster)
    with Tunnels(cluster.plane.port) as tunnels:
        cluster.kubeconfig = Operator(cluster, tmp_path).kubeconfig(proxy_url=tunnels.url)
        cluster.start()
        eventually(lambda: len(cluster.bound()) == PODS, "every pod is bound", 120, 1)
        assert 0 < len(tunnels.opened) < 60


def test_a_bind_that_is_sent_again_has_only_the_time_that_was_left(cluster, tmp_path):
    """The engine frees a node's room when a bind can no longer land, so no copy may outlast the first."""
    add_node_for_all(cluster)
    cluster.start()
    eventually(lambda: len(cluster.bound()) == PODS, "every pod is bound", 120, 1)
    timeouts = {
        float(text) for text in re.findall(r"/binding\?timeout=([\d.]+)s", (tmp_path / "audit.log").read_text())
    }
    assert min(timeouts) < max(timeouts) == 30
