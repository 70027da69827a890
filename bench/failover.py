#!/usr/bin/env python3
"""Times a hand-over between two replicas: from a signal to the leader until the other holds the Lease, and binds."""

import argparse
import random
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "e2e"))

from kit.control_plane import ControlPlane
from kit.objects import node, pod
from kit.process import Process, eventually

LEASE = "/apis/coordination.k8s.io/v1/namespaces/default/leases"
ENDINGS = {"clean stop": signal.SIGTERM, "crash": signal.SIGKILL, "freeze": signal.SIGSTOP}


def start_replica(plane: ControlPlane, binary: str, name: str, says: str) -> Process:
    command = [binary, "run", "--leader-elect", "--listen", "127.0.0.1:0", "--kubeconfig", str(plane.kubeconfig)]
    replica = Process(command, plane.folder / f"{name}.log", {"NAMESPACE": "default"})
    eventually(lambda: says in replica.log.read_text(), f"the log says {says}", 60)
    return replica


def hand_over(plane: ControlPlane, leader: Process, ending: int, probe: str) -> tuple[float, float]:
    def holder() -> str:
        return str(plane.api.get(f"{LEASE}/alicorn")["spec"].get("holderIdentity", ""))

    def is_bound() -> bool:
        return "nodeName" in plane.api.get(f"/api/v1/namespaces/default/pods/{probe}")["spec"]

    before, started = holder(), time.monotonic()
    leader.signal(ending)
    eventually(lambda: holder() not in ("", before), "the standby holds the Lease", 60, 0.05)
    held = time.monotonic() - started
    plane.api.create(pod("default", probe, probe))
    eventually(is_bound, "a new pod is bound", 60, 0.05)
    return held, time.monotonic() - started


def summary(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.1f} ({min(seconds):.1f}-{max(seconds):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--nodes", type=int, default=100)
    parser.add_argument("--pods", type=int, default=1000, help="running pods, which the new leader lists")
    parser.add_argument("--repeat", type=int, default=5)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, ControlPlane(Path(folder)) as plane:
        plane.api.create_all(node(f"node-{n}", "64") for n in range(args.nodes))
        plane.api.create_all(
            pod("default", f"pod-{n}", f"app-{n % 20}", nodeName=f"node-{n % args.nodes}") for n in range(args.pods)
        )
        replicas = [start_replica(plane, args.binary, "first", "Taking over")]
        print("| Leader's end | Seconds to the Lease | To a bind |\n|---|--:|--:|")
        try:
            for label, ending in ENDINGS.items():
                runs = []
                for run in range(args.repeat):
                    name = f"probe-{ending}-{run}"
                    replicas.append(start_replica(plane, args.binary, name, "holds the Lease, and"))
                    time.sleep(random.uniform(0, 2))  # Anywhere between two renewals.
                    runs.append(hand_over(plane, replicas[0], ending, name))
                    replicas.pop(0).kill()
                print(f"| {label} | {summary([run[0] for run in runs])} | {summary([run[1] for run in runs])} |")
        finally:
            for replica in replicas:
                replica.kill()


if __name__ == "__main__":
    main()
