"""A Helm release in a namespace of its own, as an operator installs, upgrades and watches it."""

import contextlib
import json
from pathlib import Path

import yaml

from kit import objects
from kit.chart_pods import ChartPods, is_ready
from kit.helm import CHART, CommandError, helm
from kit.process import eventually

STAND_IN = Path(__file__).with_name("yunikorn_chart")
SCHEDULER, WEBHOOK = "yunikorn-scheduler", "yunikorn-admission-controller"
GROUPS = {"deployments": "apps", "replicasets": "apps", "roles": "rbac.authorization.k8s.io"}


def container_of(pod):
    return pod["spec"]["containers"][0]["name"]


class Release:
    def __init__(self, cluster, folder, binary):
        self.plane, self.api, self.folder = cluster.plane, cluster.api, folder
        self.namespace = f"{cluster.namespace}-system"
        self.api.create(objects.named("Namespace", self.namespace))
        self.kubelet = ChartPods(self.plane, self.namespace, binary)

    def helm(self, *arguments, values=None):
        if values is not None:
            (self.folder / "values.yaml").write_text(json.dumps(values))
            arguments += ("--values", self.folder / "values.yaml")
        return helm(self.plane, self.namespace, *arguments)

    def install(self, *flags, chart=CHART, values=None):
        return self.helm("install", "yk", chart, *flags, values=values)

    def upgrade(self, *flags, values=None):
        return self.helm("upgrade", "yk", CHART, *flags, values=values)

    def roll_back(self):
        self.helm("rollback", "yk", "1")

    def render(self, values):
        found = yaml.safe_load_all(self.helm("template", "yk", CHART, values=values))
        return {(made["kind"], made["metadata"]["name"]): made for made in found}

    def path(self, plural, name=""):
        prefix = f"/apis/{GROUPS[plural]}/v1" if plural in GROUPS else "/api/v1"
        return f"{prefix}/namespaces/{self.namespace}/{plural}/{name}".rstrip("/")

    def get(self, plural, name):
        return self.api.get(self.path(plural, name))

    def spec(self, deployment):
        return self.get("deployments", deployment)["spec"]

    def pods(self, container):
        return [pod for pod in self.kubelet.sync() if container_of(pod) == container]

    def await_ready(self, container, count):
        def ready():
            pods = [pod for pod in self.pods(container) if "deletionTimestamp" not in pod["metadata"]]
            return len(pods) == count and all(map(is_ready, pods))

        eventually(ready, f"{count} of {container} are Ready", 90)

    def settles_at(self, containers):
        def settled():
            pods = self.kubelet.sync()
            return sorted(map(container_of, pods)) == sorted(containers) and all(map(is_ready, pods))

        eventually(settled, f"the release's pods are {containers}, all Ready", 90)

    def remove(self):
        self.kubelet.stop()
        with contextlib.suppress(CommandError):  # the test installed nothing, or has uninstalled it
            self.helm("uninstall", "yk")
        self.api.delete(self.path("services"))
