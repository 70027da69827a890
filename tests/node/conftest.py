import itertools
import shutil
from pathlib import Path

import pytest

from images import pause_image, spark_image
from kit import objects
from kit.cluster import queues
from kit.process import eventually
from real_cluster import PAUSE, real_cluster
from release import PATIENCE, Release, log_of

IMAGE = Path(__file__).parents[2] / "build/alicorn-image.tar"
NAMESPACES = (f"tenant{n}" for n in itertools.count())
QUEUES = queues(
    "[{name: default}, {name: greedy}, {name: owed, resources: {guaranteed: {example.com/slot: 2}}}]",
    "usergroupresolver: {type: os}",
    "submitacl: '*', properties: {preemption.delay: 1s}",
)


@pytest.fixture(scope="session")
def plane(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    with real_cluster(folder, [IMAGE, pause_image(folder / "pause"), spark_image(folder / "spark")]) as started:
        yield started
        shutil.copytree("/var/log/pods", folder / "pods")


@pytest.fixture(scope="session")
def release(plane):
    installed = Release(plane)
    installed.install(QUEUES)
    return installed


class Tenant:
    """A namespace. Its pods name no scheduler, so only the webhook can hand them to Alicorn."""

    def __init__(self, api):
        self.api, self.namespace = api, next(NAMESPACES)
        self.path = f"/api/v1/namespaces/{self.namespace}"
        api.create(objects.named("Namespace", self.namespace))
        eventually(lambda: api.answers("GET", f"{self.path}/serviceaccounts/default"), "the namespace is ready")

    def template(self, name, queue="root.default", **fields):
        pod = objects.pod(self.namespace, name, name, queue, cpu="10m", **fields)
        del pod["spec"]["schedulerName"]
        pod["spec"]["containers"][0] |= {"image": PAUSE, "imagePullPolicy": "Never"}
        return pod

    def pods(self, prefix="", phase=None):
        found = [pod for pod in self.api.items(f"{self.path}/pods") if pod["metadata"]["name"].startswith(prefix)]
        return [pod for pod in found if phase in (None, pod["status"]["phase"])]

    def await_running(self, prefix, count=1):
        def are_running():
            self.assert_none_failed()
            return len(self.pods(prefix, "Running")) == count

        eventually(are_running, f"{count} of {prefix}* run", PATIENCE, 0.5)

    def assert_none_failed(self):
        """A pod that the kubelet does not admit fails. So does a victim that it has to kill, for a moment."""
        failed = [pod for pod in self.pods(phase="Failed") if "deletionTimestamp" not in pod["metadata"]]
        assert [(pod["status"], log_of(pod)) for pod in failed] == []

    def run(self, name, **fields):
        created = self.api.create(self.template(name, **fields))
        self.await_running(name)
        return created


@pytest.fixture
def tenant(release):
    made = Tenant(release.api)
    yield made
    made.assert_none_failed()
    release.api.delete(made.path)
    eventually(lambda: not made.pods(), "the tenant's pods have gone", PATIENCE, 0.5)
