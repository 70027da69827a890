"""What the end-to-end benchmarks put into a cluster."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from kit.api import Json
from kit.devices import device_class, gpus, resource_claim, resource_slice, using
from kit.groups import GROUP_LABEL, RANK
from kit.objects import COSCHEDULING, YK, container, gang, named, node, pod, pod_group

GPUS_PER_NODE = 8
HOSTNAME = "kubernetes.io/hostname"
QUEUES = """
partitions:
  - name: default
    queues:
      - name: root
        submitacl: "*"
        queues: [{name: q0}, {name: q1}, {name: q2}, {name: q3}]
"""


@dataclass
class Workload:
    nodes: list[Json]
    pods: list[Json]  # all of these can be bound
    other: list[Json] = field(default_factory=list)  # created first
    group_api: str | None = None  # the PodGroup API whose CRD the objects need


def executor(index: int, app: int, prefix: str = "pod", **fields: Any) -> Json:
    """A pod of about the size of a Spark executor's."""
    made = pod("default", f"{prefix}-{index}", f"{prefix}-app-{app}", f"root.q{app % 4}", **fields)
    env = [{"name": f"SPARK_JAVA_OPT_{n}", "value": f"-Dspark.setting.number.{n}=value-{app}"} for n in range(20)]
    made["spec"]["containers"] = [container(cpu=str(fields.get("cpu", "1")), env=env)]
    made["metadata"]["labels"]["counted"] = str(prefix == "pod")
    return made


def plain(nodes: int, pods: int) -> Workload:
    return Workload(
        [node(f"node-{n}", "32", "128Gi", {"zone": f"z{n % 3}"}) for n in range(nodes)],
        [executor(i, i % 20) for i in range(pods)],
    )


def many_apps(nodes: int, pods: int) -> Workload:
    classes = [named("PriorityClass", f"p{n}", "scheduling.k8s.io/v1", value=n) for n in range(100)]
    return Workload(
        plain(nodes, 0).nodes, [executor(i, i, priorityClassName=f"p{i % 100}") for i in range(pods)], classes
    )


def taints(nodes: int, pods: int) -> Workload:
    return Workload(
        [node(f"node-{n}", "32", "128Gi", taints=[{"key": f"k{n}", "effect": "NoSchedule"}]) for n in range(nodes)],
        [executor(i, i % 20, tolerations=[{"key": f"k{i % nodes}", "operator": "Exists"}]) for i in range(pods)],
    )


def anti_affinity(nodes: int, pods: int) -> Workload:
    def apart(app: int) -> Json:
        return {
            "podAntiAffinity": {
                "requiredDuringSchedulingIgnoredDuringExecution": [
                    {"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"set": str(app)}}}
                ]
            }
        }

    apps = 2 * pods // nodes + 1
    return Workload(
        plain(nodes, 0).nodes,
        [executor(i, i % apps, labels={"set": str(i % apps)}, affinity=apart(i % apps)) for i in range(pods)],
    )


def preferred_affinity(nodes: int, pods: int) -> Workload:
    """Spark applications of 100 executors, which prefer spot nodes, one zone for their shuffle, and separate nodes."""
    preferred = "preferredDuringSchedulingIgnoredDuringExecution"
    on_spot = {"matchExpressions": [{"key": "capacity-type", "operator": "In", "values": ["spot"]}]}

    def member(index: int, app: int) -> Json:
        labels = {"spark-app-selector": f"spark-{app}", "spark-role": "executor"}
        peers = {"labelSelector": {"matchLabels": labels}}
        affinity = {
            "nodeAffinity": {preferred: [{"weight": 100, "preference": on_spot}]},
            "podAffinity": {preferred: [{"weight": 100, "podAffinityTerm": peers | {"topologyKey": "zone"}}]},
            "podAntiAffinity": {preferred: [{"weight": 50, "podAffinityTerm": peers | {"topologyKey": HOSTNAME}}]},
        }
        return executor(index, app, labels=labels | {"spark-exec-id": str(index % 100)}, affinity=affinity)

    work = Workload(plain(nodes, 0).nodes, [member(i, i // 100) for i in range(pods)])
    for n, made in enumerate(work.nodes):
        made["metadata"]["labels"]["capacity-type"] = "spot" if n % 4 else "on-demand"
    return work


def backlog(nodes: int, pods: int) -> Workload:
    """As many older pods again that no node accepts."""
    stuck = [executor(i, i % 20, "stuck", nodeSelector={"pool": "absent"}) for i in range(pods)]
    work = plain(nodes, pods)
    return Workload(work.nodes, work.pods, stuck)


def gangs(nodes: int, pods: int) -> Workload:
    """Of 50 members each. Their placeholders lack the label by which pods are counted."""
    members = gang("all", {"all": (50, "1")})
    return Workload(plain(nodes, 0).nodes, [executor(i, i // 50, annotations=members) for i in range(pods - pods % 50)])


def podgroups(nodes: int, pods: int) -> Workload:
    """Coscheduling PodGroups of 50 members each."""
    count = pods // 50
    members = [
        executor(i, i // 50, labels={GROUP_LABEL: f"job-{i // 50}", RANK: str(i % 50)}) for i in range(50 * count)
    ]
    for made in members:
        del made["metadata"]["labels"][YK + "app-id"]  # Training operators set none.
    groups = [pod_group(COSCHEDULING, "default", f"job-{n}", 50, minResources={"cpu": "50"}) for n in range(count)]
    return Workload(plain(nodes, 0).nodes, members, groups, COSCHEDULING)


def devices(nodes: int, pods: int) -> Workload:
    """Eight GPUs on each node, and a claim of one for each pod. Pods beyond the number of GPUs are left out."""
    count = min(pods, GPUS_PER_NODE * nodes)
    slices = [
        resource_slice(f"node-{n}", f"node-{n}", nodeName=f"node-{n}", devices=gpus(GPUS_PER_NODE))
        for n in range(nodes)
    ]
    claims = [resource_claim("default", f"gpu-{i}") for i in range(count)]
    members = [executor(i, i % 20, **using(f"gpu-{i}")) for i in range(count)]
    return Workload(plain(nodes, 0).nodes, members, [device_class(), *slices, *claims])


WORKLOADS: dict[str, Callable[[int, int], Workload]] = {
    make.__name__.replace("_", "-"): make
    for make in (plain, many_apps, taints, anti_affinity, preferred_affinity, backlog, gangs, podgroups, devices)
}
