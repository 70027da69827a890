"""Kubernetes' own controllers, for tests of how the scheduler and they work together."""

import contextlib
from collections.abc import Iterator

from .control_plane import ControlPlane, program
from .process import Process


@contextlib.contextmanager
def controllers(plane: ControlPlane, *names: str, flags: tuple[str, ...] = ()) -> Iterator[None]:
    manager = Process(
        [
            program("kube-controller-manager"),
            f"--kubeconfig={plane.kubeconfig}",
            f"--controllers={','.join(names)}",
            "--leader-elect=false",
            "--secure-port=0",
            *flags,
        ],
        plane.folder / "controller-manager.log",
    )
    try:
        yield
        manager.assert_alive()
    finally:
        manager.kill()
        for kind in ("deployments", "replicasets", "statefulsets"):  # or the next test's controllers would serve them
            for found in plane.api.items(f"/apis/apps/v1/{kind}"):
                plane.api.delete(f"/apis/apps/v1/namespaces/{found['metadata']['namespace']}/{kind}")
