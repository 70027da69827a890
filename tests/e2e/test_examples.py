"""The manifests in examples/ do what their comments say, under Kubernetes' own controllers."""

import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from kit.control_plane import program
from kit.controllers import controllers
from kit.devices import device, resource_slice, results_of, selectors, wanted
from kit.groups import installed
from kit.helm import kubectl
from kit.objects import DRA, named
from kit.process import consistently, eventually

EXAMPLES = Path(__file__).parents[2] / "examples"


def apply(cluster, example, namespace=None):
    plane = cluster.plane
    flags = [f"--kubeconfig={plane.kubeconfig}", f"--cache-dir={plane.folder / 'kubectl'}"]
    command = [program("kubectl"), *flags, "apply", "-n", namespace or cluster.namespace, "-f", EXAMPLES / example]
    subprocess.run(command, check=True, timeout=60)


def members_in_placeholders(cluster, app):
    return sorted(a["taskGroupName"] for a in cluster.app(app).get("allocations", []) if a.get("placeholderUsed"))


def test_the_spark_gang(cluster):
    cluster.add_node("n1", "700m")
    cluster.start()
    with controllers(cluster.plane, "job"):
        apply(cluster, "gangs/spark-driver.yaml")
        cluster.node_of("spark-driver")
        assert len(cluster.bound("tg-spark-example-executor-")) == 3
        apply(cluster, "gangs/spark-executors.yaml")
        eventually(lambda: len(cluster.bound("spark-executor")) == 3, "the executors run")
    assert members_in_placeholders(cluster, "spark-example") == ["driver", "executor", "executor", "executor"]
    assert cluster.pods("tg-") == []


@pytest.mark.beyond
def test_the_ray_gang(cluster):
    cluster.add_node("n1", "300m")
    cluster.start()
    with controllers(cluster.plane, "job"):
        apply(cluster, "gangs/ray-pods.yaml")
        eventually(lambda: len(cluster.pods("ray-")) == len(cluster.pods("tg-")) == 3, "all pods exist")
        consistently(lambda: cluster.bound("ray-") == [], "no part of the gang runs", 2)
        cluster.add_node("n2", "400m")
        eventually(lambda: len(cluster.bound("ray-")) == 3, "the gang runs")
    assert members_in_placeholders(cluster, "ray-example") == ["cpu", "cpu", "head"]
    assert cluster.pods("tg-") == []


@pytest.mark.beyond
def test_the_indexed_job(cluster):
    cluster.add_node("small", "700m")
    cluster.start()
    with controllers(cluster.plane, "job"):
        apply(cluster, "gangs/indexed-job.yaml")
        eventually(lambda: len(cluster.pods("shards-")) == 4, "all pods exist")
        consistently(lambda: cluster.bound("shards-") == [], "no part of the group runs", 2)
        cluster.add_node("large", "800m")
        eventually(lambda: len(cluster.bound("shards-")) == 4, "the group runs")
    assert {pod["spec"]["nodeName"] for pod in cluster.pods("shards-")} == {"large"}


def test_the_queues_are_valid(request):
    binary = shlex.split(request.config.getoption("--scheduler"))[0]
    path = EXAMPLES / "preemption/queues.yaml"
    assert subprocess.check_output([binary, "validate", path], text=True) == f"{path} is valid.\n"


@pytest.mark.beyond
def test_the_job_survives_preemption_and_starts_no_loop(cluster):
    def status_of(prefix, resource):
        return cluster.api.get(f"/apis/{prefix}/v1/namespaces/{cluster.namespace}/{resource}")["status"]

    cluster.add_node("n1")
    apply(cluster, "preemption/queues.yaml", "default")
    cluster.start()
    with controllers(cluster.plane, "job", "disruption"):
        apply(cluster, "preemption/job.yaml")
        eventually(lambda: len(cluster.bound("shards")) == 4, "the job fills the shared queue")
        victim, *protected = cluster.bound("shards")
        apply(cluster, "preemption/disruption-budget.yaml")
        eventually(lambda: status_of("policy", "poddisruptionbudgets/costly-shards")["expectedPods"] == 3, "it counts")

        apply(cluster, "preemption/notebook.yaml")
        cluster.node_of("notebook")
        assert cluster.bound() == ["notebook", *protected]
        (again,) = eventually(
            lambda: {pod["metadata"]["name"] for pod in cluster.pods("shards-0")} - {victim}, "shard 0 is back", 40
        )
        consistently(lambda: cluster.bound() == ["notebook", *protected], "nobody else is preempted", 5)

        cluster.finish("notebook")
        cluster.node_of(again)
        for name in (again, *protected):
            cluster.finish(name)
        eventually(lambda: "completionTime" in status_of("batch", "jobs/shards"), "the job completes")
        assert "failed" not in status_of("batch", "jobs/shards")


NVIDIA = "gpu.nvidia.com"


def nvidia_devices(cluster, kind, by_node, driver=NVIDIA, name=None):
    """Publishes a class and slices as NVIDIA's driver does."""
    selector = f"device.driver == '{driver}' && device.attributes['{driver}'].type == '{kind}'"
    cluster.api.create(named("DeviceClass", name or f"{kind}.nvidia.com", DRA, spec={"selectors": selectors(selector)}))
    for node, found in by_node.items():
        cluster.api.create(resource_slice(node, node, driver=driver, nodeName=node, devices=found))


def allocations(devices):
    return sorted([(r["pool"], r["device"]) for r in results_of(claim)] for claim in devices.claims().values())


@pytest.mark.beyond
def test_the_gpu_claims(cluster, devices):
    sizes = {"small": "40Gi", "large": "80Gi"}
    for node in sizes:
        cluster.add_node(node, "8")
    found = {node: [device(f"gpu-{n}", size, type="gpu") for n in range(4)] for node, size in sizes.items()}
    nvidia_devices(cluster, "gpu", found)
    cluster.start()
    with controllers(cluster.plane, "job", "resourceclaim-controller"):
        apply(cluster, "devices/gpus.yaml")
        cluster.settles_at("fine-tune", 2, 60)
        assert allocations(devices) == [[("large", f"gpu-{n}") for n in pair] for pair in ((0, 1), (2, 3))]


@pytest.mark.beyond
def test_the_mig_claims(cluster, devices):
    cluster.add_node("n1", "8")
    found = [device(f"mig-{n}", type="mig", profile="1g.10gb", parentUUID=f"gpu-{n % 2}") for n in range(4)]
    nvidia_devices(cluster, "mig", {"n1": found})
    cluster.start()
    with controllers(cluster.plane, "job", "resourceclaim-controller"):
        apply(cluster, "devices/mig.yaml")
        cluster.settles_at("inference", 2, 60)
        assert allocations(devices) == [[("n1", f"mig-{n}") for n in pair] for pair in ((0, 2), (1, 3))]


@pytest.mark.beyond
def test_the_compute_domain(cluster, devices):
    cliques = {"alone": "a", "b1": "b", "b2": "b"}
    for node, clique in cliques.items():
        cluster.add_node(node, "8", labels={"nvidia.com/gpu.clique": clique}, extra={"nvidia.com/gpu": "8"})
    channel_class = "compute-domain-default-channel.nvidia.com"
    found = {node: [device("channel-0", type="channel")] for node in cliques}
    nvidia_devices(cluster, "channel", found, "compute-domain.nvidia.com", channel_class)
    # The test plays NVIDIA's controller, which makes the template of a ComputeDomain.
    domain, *others = yaml.safe_load_all((EXAMPLES / "devices/compute-domain.yaml").read_text())
    devices.template(domain["spec"]["channel"]["resourceClaimTemplate"]["name"], wanted(deviceClassName=channel_class))
    installed(cluster)
    with controllers(cluster.plane, "job", "resourceclaim-controller"):
        cluster.start()
        kubectl(cluster.plane, "apply", "-n", cluster.namespace, "--filename=-", given=yaml.safe_dump_all(others))
        cluster.settles_at("pretrain", 2, 60)
        assert allocations(devices) == [[("b1", "channel-0")], [("b2", "channel-0")]]
