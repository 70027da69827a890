"""An API server behind a load balancer turns HTTP/2 connections away at random, to spread its clients."""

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


@pytest.fixture
def cluster(tmp_path, request):
    with ControlPlane(tmp_path, ("--goaway-chance=0.02",)) as plane:
        made = Cluster(plane, Kubelet(plane.api), request.config.getoption("--scheduler"), plane.kubeconfig, "team")
        yield made
        made.kubelet.stop()
        made.kill()


def test_a_goaway_fails_no_write_even_if_it_is_read_late(cluster):
    def run_for(seconds):
        scheduler.signal(signal.SIGCONT)
        time.sleep(seconds)
        scheduler.signal(signal.SIGSTOP)

    cluster.api.create_all(objects.pod("team", f"p{n}", "job") for n in range(PODS))
    cluster.start()
    scheduler = cluster.schedulers[0]
    run_for(0)
    cluster.add_node("n1", str(PODS), memory="1Ti", extra={"pods": str(PODS)})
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
    cluster.add_node("n1", str(PODS), memory="1Ti", extra={"pods": str(PODS)})
    cluster.api.create_all(objects.pod("team", f"p{n}", "job") for n in range(PODS))
    with Tunnels(cluster.plane.port) as tunnels:
        cluster.kubeconfig = Operator(cluster, tmp_path).kubeconfig(proxy_url=tunnels.url)
        cluster.start()
        eventually(lambda: len(cluster.bound()) == PODS, "every pod is bound", 120, 1)
        assert 0 < len(tunnels.opened) < 60
