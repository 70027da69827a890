"""The schedulers that a benchmark compares."""

import argparse
import shlex

from workloads import QUEUES

from kit.api import Api
from kit.cluster import STOCK, stock_command
from kit.control_plane import ControlPlane
from kit.objects import named
from kit.process import Process, free_port

CEILING = "ceiling"


def add_contenders(parser: argparse.ArgumentParser) -> None:
    def name_and_command(entry: str) -> tuple[str, str]:
        name, _, command = entry.partition("=")
        return name, command or name

    parser.add_argument("schedulers", nargs="+", type=name_and_command, metavar="[NAME=]COMMAND")


def configure(api: Api, settings: dict[str, str]) -> None:
    data = {"queues.yaml": QUEUES, "log.level": "WARN", **settings}
    api.create(named("ConfigMap", "yunikorn-configs", namespace="default", data=data))


def start(plane: ControlPlane, command: str) -> Process:
    words = stock_command(plane) if command == STOCK else shlex.split(command.format(port=free_port()))
    return Process(words, plane.folder / "scheduler.log", {"KUBECONFIG": str(plane.kubeconfig), "NAMESPACE": "default"})


def await_bind(api: Api, pod: str, version: str) -> None:
    path = f"/api/v1/namespaces/default/pods?watch=1&timeoutSeconds=120&resourceVersion={version}"
    if next(api.watch(f"{path}&fieldSelector=spec.nodeName!%3D,metadata.name%3D{pod}"), None) is None:
        raise TimeoutError(f"the pod {pod} was not bound in two minutes")
