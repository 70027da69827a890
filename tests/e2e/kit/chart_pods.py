"""Stands in for the kubelet of a release's own pods: Alicorn's containers run as processes on loopback."""

import contextlib
import re
import ssl
import urllib.request
from dataclasses import dataclass

from .api import ApiError, Json
from .control_plane import ControlPlane
from .helm import await_roles
from .process import Process, free_port


@dataclass
class Container:
    process: Process
    port: int
    spec: Json

    def passes(self, probe: str) -> bool:
        self.process.assert_alive()
        request = self.spec[probe]["httpGet"]
        assert request["port"] == self.spec["ports"][0]["name"]
        unchecked = ssl.create_default_context()  # as the kubelet does
        unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=unchecked)
        url = f"{request['scheme'].lower()}://127.0.0.1:{self.port}{request['path']}"
        try:
            urllib.request.build_opener(*handlers).open(url, timeout=5).close()
        except OSError:
            return False
        return True


def is_ready(pod: Json) -> bool:
    return any(c["type"] == "Ready" and c["status"] == "True" for c in pod["status"].get("conditions", []))


class ChartPods:
    """Acts only in sync(). Containers that are not in `real` are pretended, and are Ready unless they are in `slow`."""

    def __init__(self, plane: ControlPlane, namespace: str, binary: str) -> None:
        self.real: set[str] = set()
        self.slow: set[str] = set()
        self.running: dict[str, Container] = {}
        self._plane, self._namespace, self._binary = plane, namespace, binary
        self._path = f"/api/v1/namespaces/{namespace}/pods"

    def sync(self) -> list[Json]:
        """Returns the pods as it found them."""
        pods = self._plane.api.items(self._path)
        for name in self.running.keys() - {pod["metadata"]["name"] for pod in pods}:
            self.running.pop(name).process.kill()
        for pod in pods:
            if pod["status"]["phase"] == "Running" and "deletionTimestamp" not in pod["metadata"]:
                self._report(pod, self._run(pod))
        return pods

    def stop(self) -> None:
        while self.running:
            self.running.popitem()[1].process.kill()

    def _run(self, pod: Json) -> bool:
        name, spec = pod["metadata"]["name"], pod["spec"]["containers"][0]
        if spec["name"] not in self.real:
            return spec["name"] not in self.slow
        if name not in self.running:
            self.running[name] = self._start(name, pod["spec"]["serviceAccountName"], spec)
        return all(map(self.running[name].passes, ("startupProbe", "livenessProbe", "readinessProbe")))

    def _start(self, name: str, account: str, spec: Json) -> Container:
        await_roles(self._plane, self._namespace, account)
        fields = {"metadata.namespace": self._namespace, "status.podIP": "127.0.0.1"}
        env = {entry["name"]: fields[entry["valueFrom"]["fieldRef"]["fieldPath"]] for entry in spec["env"]}
        env["KUBECONFIG"] = str(self._plane.kubeconfig_of(self._namespace, account))
        port = free_port()
        arguments = [re.sub(r"=:\d+$", "=127.0.0.1:0", argument) for argument in spec["args"]]
        command = [self._binary, *arguments, "--listen", f"127.0.0.1:{port}"]
        return Container(Process(command, self._plane.folder / f"{name}.log", env), port, spec)

    def _report(self, pod: Json, ready: bool) -> None:
        if ready != is_ready(pod):
            status = {"conditions": [{"type": "Ready", "status": str(ready)}]}
            with contextlib.suppress(ApiError):  # the pod may be gone by now
                self._plane.api.patch(f"{self._path}/{pod['metadata']['name']}/status", {"status": status})
