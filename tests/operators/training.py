"""What happens to a training job: it is submitted, waits, starts, and loses a member."""

from pathlib import Path

from kit.api import Json
from kit.cluster import Cluster
from kit.helm import kubectl
from kit.process import consistently, eventually
from kit.requests import requests_of

EXAMPLES = Path(__file__).parents[2] / "examples" / "training"
GPU, RACK = "nvidia.com/gpu", "example.com/rack"
PATIENCE = 90  # An operator has to start, and the Job controller backs off before it replaces a pod.
STAGE_SECONDS = 8  # Longer than the scheduler waits for more members before it starts a stage.


def add_gpu_nodes(cluster: Cluster, *names: str) -> None:
    """Each has one GPU, and is in the rack that the first letter of its name says."""
    for name in names:
        cluster.add_node(name, "8", labels={"example.com/block": "x", RACK: name[0]}, extra={GPU: "1"})


class TrainingJob:
    """One of the examples, applied as it is. Its pods' names start with its own."""

    def __init__(self, cluster: Cluster, example: str, name: str) -> None:
        self.cluster, self.name = cluster, name
        kubectl(cluster.plane, "apply", f"--namespace={cluster.namespace}", f"--filename={EXAMPLES / example}")

    def members(self) -> list[Json]:
        """Those that have not ended, and are not being deleted."""
        return [
            pod
            for pod in self.cluster.pods(self.name)
            if pod["status"]["phase"] in ("Pending", "Running") and "deletionTimestamp" not in pod["metadata"]
        ]

    def nodes(self) -> dict[str, str | None]:
        """Each member's node, by UID, since a replacement may have the name of the pod that it replaces."""
        return {pod["metadata"]["uid"]: pod["spec"].get("nodeName") for pod in self.members()}

    def queues(self) -> list[str]:
        """The queue of each application that is running."""
        return [app["queueName"] for app in self.cluster.apps() if app["applicationState"] == "Running"]

    def waits_whole(self, count: int) -> None:
        def reasons() -> list[str | None]:
            return [self.cluster.scheduled_condition(pod["metadata"]["name"]).get("reason") for pod in self.members()]

        eventually(lambda: len(self.members()) == count, f"{count} members exist", PATIENCE)
        consistently(lambda: not any(self.nodes().values()), "no member is bound", STAGE_SECONDS)
        eventually(lambda: reasons() == ["Unschedulable"] * count, "every member asks the autoscaler for a node")

    def runs(self, count: int) -> None:
        def phases() -> list[str]:
            return [pod["status"]["phase"] for pod in self.members()]

        eventually(lambda: phases() == ["Running"] * count, f"{count} members run", PATIENCE)

    def become_ready(self) -> None:
        ready = {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}
        for pod in self.members():
            self.cluster.api.patch(self.cluster.pod_path(pod["metadata"]["name"]) + "/status", ready)

    def survives_a_lost_worker(self) -> None:
        """Deletes a worker while a rival waits for its GPU. No other GPU may be free in the worker's rack."""
        before = self.nodes()
        lost = [pod for pod in self.members() if requests_of(pod)[GPU]][-1]
        node = before.pop(lost["metadata"]["uid"])
        self.cluster.submit("rival", "rival", extra={GPU: "1"}, nodeSelector={"kubernetes.io/hostname": node})
        self.cluster.stays_pending("rival", "nodes")

        self.cluster.api.call("DELETE", self.cluster.pod_path(lost["metadata"]["name"]))
        self.runs(len(before) + 1)
        after = self.nodes()
        assert after.items() >= before.items(), "the survivors run on where they were"
        assert [after[uid] for uid in after.keys() - before.keys()] == [node]
        assert self.cluster.bound("rival") == []
        self.cluster.delete("rival")
