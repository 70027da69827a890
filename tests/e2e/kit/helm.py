"""The real helm and kubectl, on the test API server."""

import os
import subprocess
from pathlib import Path

from .control_plane import ControlPlane, program
from .process import eventually

CHART = Path(__file__).parents[3] / "deploy" / "helm" / "alicorn"


class CommandError(Exception):
    pass


def _run(plane: ControlPlane, name: str, *arguments: str | Path, given: str = "") -> str:
    # Neither the user's own Helm settings nor another cluster may leak in.
    environment = {"PATH": os.environ["PATH"], "HOME": str(plane.folder), "KUBECONFIG": str(plane.kubeconfig)}
    done = subprocess.run(
        [program(name), *arguments], input=given, env=environment, capture_output=True, text=True, timeout=120
    )
    if done.returncode:
        raise CommandError(done.stdout + done.stderr)
    return done.stdout


def helm(plane: ControlPlane, namespace: str, *arguments: str | Path) -> str:
    return _run(plane, "helm", f"--namespace={namespace}", *arguments)


def kubectl(plane: ControlPlane, *arguments: str | Path, given: str = "") -> str:
    return _run(plane, "kubectl", *arguments, given=given)


def chart_account(plane: ControlPlane, component: str, namespace: str = "default") -> Path:
    """Installs only the account and roles of the chart's "scheduler" or "webhook", and returns its kubeconfig."""
    manifests = helm(plane, namespace, "template", CHART, f"--show-only=templates/{component}-rbac.yaml")
    kubectl(plane, "apply", "--validate=false", "--filename=-", given=manifests)
    await_roles(plane, namespace, f"alicorn-{component}")
    return plane.kubeconfig_of(namespace, f"alicorn-{component}")


def await_roles(plane: ControlPlane, namespace: str, account: str) -> None:
    """The API server reads roles from a cache."""
    user = f"system:serviceaccount:{namespace}:{account}"
    eventually(
        lambda: plane.allows(user, "list", "namespaces", "") and plane.allows(user, "list", "configmaps", namespace),
        f"{account} has its roles",
    )
