"""The real training operators, as processes on the test's control plane. scripts/build-operators.sh builds them."""

import base64
import contextlib
import json
import shutil
import socket
from collections.abc import Iterator
from pathlib import Path

import yaml

from kit.api import Json, collection_of
from kit.control_plane import ControlPlane
from kit.helm import kubectl
from kit.process import Process, eventually, free_port

BUILT = Path(__file__).parents[2] / "build" / "operators"
CRDS = {
    "kuberay": "config/crd/bases/ray.io_*.yaml",
    "mpi-operator": "manifests/base/kubeflow.org_*.yaml",
    "jobset": "config/components/crd/bases/*.yaml",
    "trainer": "manifests/base/crds/trainer.kubeflow.org_*.yaml",
}
WEBHOOKS = {"jobset": "config/components/webhook/manifests.yaml", "trainer": "manifests/base/webhook/manifests.yaml"}
# JobSet's release narrows its pod webhooks to this with a kustomize patch.
JOBSET_PODS = {"matchExpressions": [{"key": "jobset.sigs.k8s.io/jobset-name", "operator": "Exists"}]}


def _is_established(crd: Json) -> bool:
    conditions = crd["status"].get("conditions") or []
    return any(each["type"] == "Established" and each["status"] == "True" for each in conditions)


def install_crds(plane: ControlPlane) -> None:
    files = [file for name, pattern in CRDS.items() for file in (BUILT / name / "source").glob(pattern)]
    kubectl(plane, "create", "--validate=false", *(f"--filename={file}" for file in files))
    crds = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    eventually(lambda: all(map(_is_established, plane.api.items(crds))), "the operators' CRDs are established", 90, 1)


@contextlib.contextmanager
def _running(plane: ControlPlane, name: str, *flags: str) -> Iterator[Process]:
    environment = {"KUBECONFIG": str(plane.kubeconfig), "TMPDIR": str(plane.folder)}
    process = Process([str(BUILT / name / "program"), *flags], plane.folder / f"{name}.log", environment)
    with contextlib.ExitStack() as afterwards:
        afterwards.callback(process.kill)
        afterwards.callback(process.assert_alive)  # also after a failure, which its exit would explain
        yield process


def kuberay(plane: ControlPlane, batch_scheduler: str) -> contextlib.AbstractContextManager[Process]:
    quiet = "--enable-leader-election=false", "--metrics-addr=0", "--health-probe-bind-address=0"
    return _running(plane, "kuberay", f"--batch-scheduler={batch_scheduler}", *quiet)


def mpi_operator(plane: ControlPlane, gang_scheduling: str) -> contextlib.AbstractContextManager[Process]:
    return _running(plane, "mpi-operator", f"--gang-scheduling={gang_scheduling}", "--lock-namespace=default")


def _webhook_configurations(plane: ControlPlane, name: str, port: int) -> list[Json]:
    """The operator's own, with a loopback address in place of its Service."""
    authority = base64.b64encode((plane.folder / "tls.crt").read_bytes()).decode()
    configurations = list(yaml.safe_load_all((BUILT / name / "source" / WEBHOOKS[name]).read_text()))
    for configuration in configurations:
        configuration["metadata"] = {"name": name}
        for hook in configuration["webhooks"]:
            path = hook["clientConfig"]["service"]["path"]
            hook["clientConfig"] = {"url": f"https://127.0.0.1:{port}{path}", "caBundle": authority}
            if path.endswith("-v1-pod"):
                hook["objectSelector"] = JOBSET_PODS
    return configurations


def _listens(process: Process, port: int) -> bool:
    process.assert_alive()
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def _running_with_webhooks(plane: ControlPlane, name: str, settings: Json) -> Iterator[None]:
    # controller-runtime looks for its certificate there, below TMPDIR.
    certificates = plane.folder / "k8s-webhook-server" / "serving-certs"
    certificates.mkdir(parents=True, exist_ok=True)
    for file in ("tls.crt", "tls.key"):
        shutil.copy(plane.folder / file, certificates)
    port = free_port()
    common = {
        "kind": "Configuration",
        "webhook": {"host": "127.0.0.1", "port": port},
        "metrics": {"bindAddress": "0"},
        "health": {"healthProbeBindAddress": "0"},
        "leaderElection": {"leaderElect": False},
    }
    config = plane.folder / f"{name}.json"
    config.write_text(json.dumps(common | settings))
    configurations = _webhook_configurations(plane, name, port)
    with _running(plane, name, f"--config={config}") as process:
        eventually(lambda: _listens(process, port), f"{name} serves its webhooks", 90)
        plane.api.create_all(configurations)
        try:
            yield
        finally:
            for configuration in configurations:
                plane.api.delete(f"{collection_of(configuration)}/{name}")


def jobset(plane: ControlPlane) -> contextlib.AbstractContextManager[None]:
    settings = {"apiVersion": "config.jobset.x-k8s.io/v1alpha1", "internalCertManagement": {"enable": False}}
    return _running_with_webhooks(plane, "jobset", settings)


def trainer(plane: ControlPlane) -> contextlib.AbstractContextManager[None]:
    settings = {"apiVersion": "config.trainer.kubeflow.org/v1alpha1", "certManagement": {"enable": False}}
    return _running_with_webhooks(plane, "trainer", settings)
