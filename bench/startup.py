#!/usr/bin/env python3
"""Times schedulers from their start to the bind of one pending pod, in a large cluster that is already busy.

They take turns on one control plane. It prints a line of JSON for each run, then a table of medians.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "e2e"))

from contenders import add_contenders, await_bind, configure, start
from figures import Runs, markdown, median
from workloads import executor, plain

from kit.api import Json
from kit.control_plane import ControlPlane


def first_bind(plane: ControlPlane, command: str, index: int) -> Json:
    pending = plane.api.create(executor(index, index, "probe"))["metadata"]
    started = time.monotonic()
    scheduler = start(plane, command)
    try:
        await_bind(plane.api, pending["name"], pending["resourceVersion"])
        seconds = round(time.monotonic() - started, 2)
        return {"seconds": seconds, "cpu_s": scheduler.cpu_seconds(), "peak_mib": round(scheduler.peak_mib())}
    finally:
        scheduler.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_contenders(parser)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--pods", type=int, default=50000, help="running pods, in applications of 100")
    parser.add_argument("--repeat", type=int, default=5)
    args = parser.parse_args()

    runs: Runs = {}
    with tempfile.TemporaryDirectory() as folder, ControlPlane(Path(folder)) as plane:
        configure(plane.api, {})
        plane.api.create_all(plain(args.nodes, 0).nodes)
        plane.api.create_all(executor(i, i // 100, nodeName=f"node-{i % args.nodes}") for i in range(args.pods))
        for index, (name, command) in enumerate(args.schedulers * args.repeat):
            run = first_bind(plane, command, index)
            runs.setdefault(name, []).append(run)
            print(json.dumps({"scheduler": name, **run}), flush=True)

    rows = [["scheduler", "seconds", "range", "CPU s", "peak MiB"]]
    for name, own in runs.items():
        times = [run["seconds"] for run in own]
        seconds, cpu, peak = (median(own, figure) for figure in ("seconds", "cpu_s", "peak_mib"))
        rows.append([name, f"{seconds:.1f}", f"{min(times):.1f}-{max(times):.1f}", f"{cpu:.1f}", f"{peak:.0f}"])
    print(f"\n{markdown(rows)}")


if __name__ == "__main__":
    main()
