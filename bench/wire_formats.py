#!/usr/bin/env python3
"""Measures how much of the API server's CPU a scheduler would save by reading pods as protobuf instead of JSON.

The whole is the server's CPU while bind_only lists, binds and watches the workload `plain` in JSON. The same list and
the same watch events are then read again in both formats, in turns.
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "e2e"))

from contenders import start
from workloads import plain

from kit.api import Api
from kit.control_plane import ControlPlane
from kit.process import eventually

FORMATS = {"JSON": "application/json", "protobuf": "application/vnd.kubernetes.protobuf"}
IMAGE = b"/pause:"  # once in each pod, in either format


def pages_of_pods(api: Api) -> list[str]:
    pages = ["/api/v1/pods?limit=500"]
    while token := api.get(pages[-1])["metadata"].get("continue"):
        pages.append(f"{pages[0]}&continue={token}")
    return pages


def read_pods(api: Api, paths: list[str], accept: str, count: int) -> None:
    for path in paths:
        for piece in api.watch(path, accept):
            count -= piece.count(IMAGE)
            if count == 0:
                return
    raise RuntimeError(f"{count} pods are missing from {paths[0]}")


def bind_all(plane: ControlPlane, bind_only: str, last_pod: str) -> None:
    binder = start(plane, bind_only)
    try:
        path = f"/api/v1/namespaces/default/pods/{last_pod}"
        eventually(lambda: "nodeName" in plane.api.get(path)["spec"], "the last pod is bound", 300)
    finally:
        binder.kill()


def server_cpu(plane: ControlPlane, activity: Callable[[], None]) -> float:
    before = plane.apiserver.cpu_seconds()
    activity()
    return plane.apiserver.cpu_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bind_only")
    parser.add_argument("--pods", type=int, default=10000)
    parser.add_argument("--repeat", type=int, default=5)
    args = parser.parse_args()
    work = plain(1000, args.pods)

    with tempfile.TemporaryDirectory() as folder, ControlPlane(Path(folder)) as plane:

        def cost_of_reading(paths: list[str]) -> dict[str, float]:
            runs: dict[str, list[float]] = {accept: [] for accept in FORMATS.values()}
            for accept in list(runs) * args.repeat:
                runs[accept].append(server_cpu(plane, partial(read_pods, plane.api, paths, accept, args.pods)))
            return {name: statistics.median(runs[accept]) for name, accept in FORMATS.items()}

        plane.api.create_all(work.nodes + work.pods)
        listing = cost_of_reading(pages_of_pods(plane.api))
        version = plane.api.get("/api/v1/pods?limit=1")["metadata"]["resourceVersion"]
        last_pod = max(pod["metadata"]["name"] for pod in work.pods)
        whole = server_cpu(plane, lambda: bind_all(plane, args.bind_only, last_pod))
        watching = cost_of_reading([f"/api/v1/pods?watch=1&timeoutSeconds=60&resourceVersion={version}"])

    print(f"| API server's CPU, of {whole:.1f} s | JSON | protobuf | Saved |\n|---|--:|--:|--:|")
    for label, cost in (("List", listing), ("Watch", watching)):
        saved = (cost["JSON"] - cost["protobuf"]) / whole
        print(f"| {label} | {cost['JSON']:.2f} s | {cost['protobuf']:.2f} s | {saved:.1%} |")


if __name__ == "__main__":
    main()
