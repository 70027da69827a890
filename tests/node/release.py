"""The chart's release on the real node, seen as its operator sees it."""

import json
from pathlib import Path
from typing import Any

from kit.api import PROXY, ApiError, Json
from kit.control_plane import ControlPlane
from kit.helm import CHART, helm
from kit.process import eventually
from real_cluster import PAUSE

NAMESPACE = "yunikorn"
PATIENCE = 180


class Release:
    def __init__(self, plane: ControlPlane) -> None:
        self.plane, self.api = plane, plane.api

    def install(self, queues_yaml: str, **alicorn_values: Any) -> None:
        """Or upgrades. Returns when every pod is Ready."""
        values = {
            "alicorn": alicorn_values,
            "admissionController": {"hostNetwork": False},  # On the host network, each replica needs a node.
            "yunikornDefaults": {"queues.yaml": queues_yaml, "service.placeholderImage": PAUSE},
        }
        file = self.plane.folder / "values.json"
        file.write_text(json.dumps(values))
        flags = ("--install", "--create-namespace", "--wait", f"--values={file}")
        helm(self.plane, NAMESPACE, "upgrade", "yunikorn", CHART, *flags)
        eventually(lambda: len(self.pods()) == 4 and self.leader(), "a new scheduler leads", PATIENCE)

    def pods(self, prefix: str = "") -> list[Json]:
        found = self.api.items(f"/api/v1/namespaces/{NAMESPACE}/pods")
        return [pod for pod in found if pod["metadata"]["name"].startswith(prefix)]

    def leader(self) -> Json | None:
        leases = self.api.items(f"/apis/coordination.k8s.io/v1/namespaces/{NAMESPACE}/leases")
        holder = leases[0]["spec"]["holderIdentity"].partition("_")[0] if leases else ""
        return next((pod for pod in self.pods() if pod["metadata"]["name"] == holder), None)

    def rest(self, path: str) -> Json:
        """Through the APIService, as an administrator. Empty unless the answer is a success."""
        try:
            return self.api.get(PROXY + path)
        except ApiError:
            return {}

    def application(self, app_id: str) -> Json:
        return self.rest(f"/ws/v1/partition/default/application/{app_id}")


def log_of(pod: Json) -> str:
    folder = Path("/var/log/pods/{namespace}_{name}_{uid}".format(**pod["metadata"]))
    return "".join(file.read_text() for file in sorted(folder.glob("*/*.log")))


def process_of(pod: Json) -> int:
    """The process ID of a scheduler."""
    own_name = f"HOSTNAME={pod['metadata']['name']}\0".encode()
    processes = [folder for folder in Path("/proc").glob("[0-9]*") if (folder / "root/usr/bin/alicorn").exists()]
    return next(int(folder.name) for folder in processes if own_name in (folder / "environ").read_bytes())
