"""Gangs that are declared by a PodGroup."""

from typing import Any

from .api import Json
from .cluster import Cluster
from .control_plane import ControlPlane
from .helm import CHART, helm, kubectl
from .objects import COSCHEDULING, VOLCANO, pod_group
from .process import eventually

CHART_KEYS = {COSCHEDULING: "coscheduling", VOLCANO: "volcano"}
GROUP_LABEL, GROUP_ANNOTATION = "scheduling.x-k8s.io/pod-group", "scheduling.k8s.io/group-name"
KUEUE = "kueue.x-k8s.io/"
RANK = "batch.kubernetes.io/job-completion-index"


def crd_path(api: str) -> str:
    return f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/podgroups.{api.partition('/')[0]}"


def is_served(plane: ControlPlane, api: str) -> bool:
    return plane.api.answers("GET", f"/apis/{api}/podgroups")


def install_crd(plane: ControlPlane, api: str) -> None:
    """Installs the chart's CRD for that API, unless it is served already."""
    if is_served(plane, api):
        return
    choice = f"--set=alicorn.podGroupCRDs.{CHART_KEYS[api]}=true"
    manifests = helm(plane, "default", "template", CHART, choice, "--show-only=templates/podgroup-crds.yaml")
    (crd,) = [text for text in manifests.split("---\n") if "kind: CustomResourceDefinition" in text]
    kubectl(plane, "create", "--validate=false", "--filename=-", given=crd)
    eventually(lambda: is_served(plane, api), f"{api} is served")


def remove_crd(plane: ControlPlane, api: str) -> None:
    plane.api.delete(crd_path(api))
    eventually(lambda: not (plane.api.answers("GET", crd_path(api)) or is_served(plane, api)), f"{api} is gone", 60)


class Groups:
    """The groups of one API in the test's namespace. A member is named after its group and its rank."""

    def __init__(self, cluster: Cluster, api: str) -> None:
        self.cluster, self.api = cluster, api

    def path(self, name: str) -> str:
        return f"/apis/{self.api}/namespaces/{self.cluster.namespace}/podgroups/{name}"

    def declare(self, name: str, minimum: int, **spec: Any) -> Json:
        return self.cluster.api.create(pod_group(self.api, self.cluster.namespace, name, minimum, **spec))

    def change(self, name: str, **spec: Any) -> None:
        self.cluster.api.patch(self.path(name), {"spec": spec})

    def phase(self, name: str) -> str | None:
        status: dict[str, str] = self.cluster.api.get(self.path(name)).get("status", {})
        return status.get("phase")

    def join(self, group: str, rank: int, queue: str | None = None, name: str = "", **fields: Any) -> None:
        labels, annotations = {RANK: str(rank), **fields.pop("labels", {})}, dict(fields.pop("annotations", {}))
        if self.api == VOLCANO:
            annotations[GROUP_ANNOTATION] = group
        else:
            labels[GROUP_LABEL] = group
        self.cluster.submit(name or f"{group}-{rank}", None, queue, labels=labels, annotations=annotations, **fields)

    def submit(self, name: str, count: int, queue: str | None = None, spec: Json | None = None, **fields: Any) -> None:
        """Declares a group and creates its members. Its minimum is all of them, unless `spec` has a minMember."""
        self.declare(name, count, **(spec or {}))
        for rank in range(count):
            self.join(name, rank, queue, **fields)

    def racks(self, name: str) -> str:
        """A letter for each member that holds room, in the order of their ranks. See add_racks."""
        pods = map(self.cluster.pod, self.cluster.bound(name))
        ranked = sorted(pods, key=lambda pod: int(pod["metadata"]["labels"][RANK]))
        return "".join(pod["spec"]["nodeName"][0] for pod in ranked)


def installed(cluster: Cluster, api: str = COSCHEDULING) -> Groups:
    install_crd(cluster.plane, api)
    return Groups(cluster, api)


def add_racks(cluster: Cluster, **sizes: int) -> None:
    """Nodes of one core, named a0, a1 and so on after their rack. Racks a and b are one block, and the rest another."""
    for rack, count in sizes.items():
        for n in range(count):
            cluster.add_node(f"{rack}{n}", "1", labels={"rack": rack, "block": "x" if rack in "ab" else "y"})


def within(level: str, how: str = "required") -> Json:
    return {f"{KUEUE}podset-{how}-topology": level}
