"""Faults of the machine that the scheduler runs on: a log that nobody reads, a clock that jumps, a disk that hangs."""

import json
import os
import re
import shlex
import subprocess
import threading
import time
from datetime import datetime
from pathlib import Path

import pytest

from kit.cluster import queues
from kit.fault_proxy import FaultProxy, refuse
from kit.process import consistently, eventually, free_port
from operating import operating

pytestmark = pytest.mark.beyond


def dropped_lines(cluster):
    return int(re.search(r"\nalicorn_log_lines_dropped_total (\d+)", cluster.http("/ws/v1/metrics")[1])[1])


def full_pipe():
    reader, writer = os.pipe()
    os.write(writer, b"\n" * 65536)
    return reader, writer


@pytest.fixture
def unread(cluster):
    """A scheduler whose log is a pipe that is full from the start, and a way to read that pipe."""
    reader, writer = full_pipe()
    cluster.add_node("n1")
    cluster.port = free_port()
    command = shlex.split(cluster.command.format(port=cluster.port))
    env = {"PATH": os.environ["PATH"], "KUBECONFIG": cluster.kubeconfig}
    with subprocess.Popen(command, env=env, stderr=writer) as child, os.fdopen(reader, "rb") as log:
        os.close(writer)
        yield child, log
        child.kill()


def test_a_log_that_nobody_reads_stops_neither_binds_nor_sigterm(cluster, unread):
    child, _ = unread
    cluster.submit("p")
    cluster.node_of("p")
    child.terminate()
    assert child.wait(20) == 0


@pytest.mark.parametrize("command", ["run", "webhook"])
def test_a_server_that_cannot_start_exits_though_nobody_reads_its_error(cluster, tmp_path, command):
    reader, writer = full_pipe()
    with os.fdopen(reader), os.fdopen(writer, "w") as log:
        arguments = [shlex.split(cluster.command)[0], command]
        env = {"KUBECONFIG": tmp_path / "missing"}
        assert subprocess.run(arguments, env=env, stderr=log, timeout=20, check=False).returncode == 1


def test_lines_beyond_the_buffer_are_counted_and_the_log_says_so_once_it_is_read(cluster, unread):
    _, log = unread
    cluster.submit("p")
    cluster.node_of("p")
    assert dropped_lines(cluster) == 0
    # Each setting is warned of at each reload, in a line of its own.
    noisy = {f"log.{'x' * 200}{n}.level": "loud" for n in range(3000)}
    for attempt in range(100):
        cluster.reload(queues(f"[{{name: q{attempt}}}]"), noisy)
        if dropped_lines(cluster):
            break
    assert dropped_lines(cluster) > 0

    lines = []
    threading.Thread(target=lambda: any(map(lines.append, log)), daemon=True).start()

    def reported():
        cluster.reload(queues(f"[{{name: at{time.monotonic_ns()}}}]"), dict.fromkeys(noisy))
        return sum(int(found[1]) for line in lines if (found := re.search(rb": (\d+) lines were dropped here", line)))

    eventually(lambda: reported() == dropped_lines(cluster), "the log accounts for every dropped line")


class SystemClock:
    """The scheduler's time of day. Its monotonic clock, and the API server's time, stay true."""

    def __init__(self, file, monkeypatch):
        self._file, self._monkeypatch = file, monkeypatch

    def set(self, offset):
        self._file.with_suffix(".new").write_text(offset)
        self._file.with_suffix(".new").replace(self._file)

    def start_scheduler(self, cluster, offset):
        self.set(offset)
        config = json.loads(cluster.kubeconfig.read_text())
        server = config["clusters"][0]["cluster"]["server"]
        config["clusters"][0]["cluster"] = {"server": server, "insecure-skip-tls-verify": True}  # It may be too new.
        cluster.kubeconfig = self._file.with_name("kubeconfig")
        cluster.kubeconfig.write_text(json.dumps(config))
        with self._monkeypatch.context() as patch:
            patch.setenv("LD_PRELOAD", str(next(Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1"))))
            patch.setenv("FAKETIME_TIMESTAMP_FILE", str(self._file))
            for name in ("FAKETIME_NO_CACHE", "FAKETIME_DONT_FAKE_MONOTONIC"):
                patch.setenv(name, "1")
            patch.setenv("FAKETIME_FORCE_MONOTONIC_FIX", "0")
            cluster.start(queues("[{name: greedy}, {name: owed, resources: {guaranteed: {vcore: 1}}}]"))
        cluster.add_node("n1", "2")
        cluster.submit_many("greedy", 2, "root.greedy")
        eventually(lambda: len(cluster.bound()) == 2, "the node is full")


@pytest.fixture
def clock(tmp_path, monkeypatch):
    return SystemClock(tmp_path / "offset", monkeypatch)


def await_log(cluster, words):
    eventually(lambda: words in cluster.schedulers[-1].log.read_text(), f"the log says {words!r}")


def assert_the_delay_holds(cluster, name):
    created = datetime.fromisoformat(cluster.submit(name, name, "root.owed")["metadata"]["creationTimestamp"])
    cluster.stays_pending(name, "nodes", "too-young")
    accepted = cluster.app(name)["stateLog"][-1]["time"] / 1e9
    assert abs(accepted - created.timestamp()) < 600
    assert len(cluster.bound("greedy")) == 2


def test_a_clock_that_jumps_ahead_and_back_voids_no_preemption_delay(cluster, clock):
    clock.start_scheduler(cluster, "+0")
    clock.set("+2h")
    await_log(cluster, "has jumped 2h0m0s ahead, but the API server's has not")
    assert_the_delay_holds(cluster, "during")
    cluster.delete("during")
    clock.set("+0")
    assert_the_delay_holds(cluster, "after")


@pytest.mark.parametrize(("wrong", "jump"), [("+2h", "back"), ("-2h", "ahead")])
def test_a_clock_that_was_wrong_at_the_start_is_followed_when_it_is_put_right(cluster, clock, wrong, jump):
    clock.start_scheduler(cluster, wrong)
    clock.set("+0")
    await_log(cluster, f"has jumped 2h0m0s {jump}, and the scheduler's time follows it")
    assert_the_delay_holds(cluster, "after")
    cluster.finish("greedy-0")
    cluster.node_of("after")


def test_a_thread_that_hangs_fails_the_liveness_probe_and_the_lease_is_not_renewed(cluster, tmp_path):
    """After a 401 the token's file is read again, which hangs as on a dead network mount. This waits out 90 s."""
    with operating(cluster, tmp_path) as operator, FaultProxy(cluster.plane) as proxy:
        token = operator.write("token", operator.admin["token"])
        cluster.command += " --leader-elect"
        operator.start(proxy.kubeconfig(operator.kubeconfig({"tokenFile": "token"})))
        operator.sees_a_pod_bound()
        token.unlink()
        os.mkfifo(token)
        proxy.inject(refuse(401), "create pods/binding", 1)
        cluster.submit("p")
        with token.open("w") as hanging:
            operator.write("token", operator.admin["token"])  # The Lease's own thread must not hang too.
            eventually(lambda: cluster.http("/healthz")[0] == 503, "the probe fails", 180, 1)
            assert "The Kubernetes I/O thread has been stuck" in cluster.http("/healthz")[1]
            renewals = len(proxy.seen("update leases"))
            consistently(lambda: len(proxy.seen("update leases")) <= renewals + 1, "the Lease is let go", 7)
            hanging.write(operator.admin["token"])
        cluster.node_of("p", 60)
        operator.sees_a_pod_bound()  # The bind of p may have been tried again before the hang began.
        assert cluster.http("/healthz")[0] == 200
