"""The features of dynamic resource allocation that Kubernetes 1.34 keeps behind gates, on a server with those on."""

import uuid

import pytest

from kit import objects
from kit.cluster import queues
from kit.control_plane import ControlPlane
from kit.controllers import controllers
from kit.devices import GATES, counters, device, device_class, gpus, partitioned, results_of, wanted
from kit.fault_proxy import FaultProxy, lose_reply, refuse
from kit.helm import chart_account
from kit.kubelet import Kubelet
from kit.process import eventually

pytestmark = pytest.mark.beyond

GPU = "nvidia.com/gpu"
NO_DEVICES = "cannot allocate all claims"


@pytest.fixture(scope="module")
def plane(serves_devices, tmp_path_factory):
    flags = (
        f"{GATES},DRADeviceBindingConditions=true",
        "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
    )
    with ControlPlane(tmp_path_factory.mktemp("gates"), flags) as started:
        yield started


@pytest.fixture(scope="module")
def kubelet(plane):
    running = Kubelet(plane.api)
    yield running
    running.stop()


@pytest.fixture(scope="module")
def scheduler_kubeconfig(plane):
    return chart_account(plane, "scheduler")


@pytest.fixture(autouse=True)
def a_node_and_a_class(cluster, devices):
    cluster.add_node("a", "16")
    cluster.api.create(device_class(extendedResourceName=GPU))


def extended_claim_of(cluster, name):
    return cluster.pod(name)["status"].get("extendedResourceClaimStatus")


def test_a_tainted_device_goes_only_to_a_request_that_tolerates_it(cluster, devices):
    taint = {"key": "gpu.test/xid", "value": "79", "effect": "NoExecute"}
    devices.publish("a", device("bad") | {"taints": [taint]}, device("good"))
    cluster.start()
    devices.ask("first")
    assert devices.given("first") == ("a", ["good"])
    devices.ask("second", wanted(tolerations=[{**taint, "value": "48"}]))
    devices.waits("second", "nodes", NO_DEVICES)
    tolerations = [{"key": "gpu.test/xid", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 60}]
    devices.ask("repair", wanted(tolerations=tolerations))
    assert devices.given("repair") == ("a", ["bad"])
    assert devices.given("repair", "tolerations") == ("a", [tolerations])


def test_partitions_of_one_gpu_share_its_counters(cluster, devices):
    def partition(name, profile, **amounts):
        draw = {"counterSet": "gpu-0", "counters": counters(**amounts)}
        return device(name, profile=profile) | {"consumesCounters": [draw]}

    def of(profile):
        return wanted(f"device.attributes['gpu.test'].profile == '{profile}'")

    offered = [
        partition("whole", "7g", memory="40Gi", left="1", right="1"),
        partition("left", "3g", memory="20Gi", left="1"),
        partition("also-left", "3g", memory="20Gi", left="1"),
        partition("right", "3g", memory="20Gi", right="1"),
    ]
    budget = [{"name": "gpu-0", "counters": counters(memory="40Gi", left="1", right="1")}]
    cluster.api.create_all(partitioned(cluster.api.minor_version(), "a", budget, offered, nodeName="a"))
    cluster.start()
    devices.ask("halves", of("3g") | {"count": 2})
    assert devices.given("halves")[1] in (["left", "right"], ["also-left", "right"])
    devices.ask("whole", of("7g"))
    devices.waits("whole", "nodes", NO_DEVICES)
    cluster.restart()
    devices.waits("whole", "nodes", NO_DEVICES)
    cluster.delete("halves")
    devices.free("halves")
    assert devices.given("whole") == ("a", ["whole"])


def test_shares_of_a_device_are_rounded_up_and_stay_within_its_capacity(cluster, devices):
    policy = {"default": "10Gi", "validRange": {"min": "10Gi", "step": "10Gi"}}
    capacity = {"memory": {"value": "40Gi", "requestPolicy": policy}}
    devices.publish("a", device("g0") | {"allowMultipleAllocations": True, "capacity": capacity})
    cluster.start()
    devices.ask("rounded", wanted(capacity={"requests": {"memory": "11Gi"}}))
    devices.ask("default")
    assert devices.given("rounded", "consumedCapacity") == ("a", [{"memory": "20Gi"}])
    assert devices.given("default", "consumedCapacity") == ("a", [{"memory": "10Gi"}])
    cluster.restart()
    devices.ask("large", wanted(capacity={"requests": {"memory": "20Gi"}}))
    devices.waits("large", "nodes", NO_DEVICES)
    cluster.delete("large")  # Or it would soon hold what is left of the device.
    devices.ask("last")
    ids = {uuid.UUID(devices.given(name, "shareID")[1][0]) for name in ("rounded", "default", "last")}
    assert len(ids) == 3


def test_a_distinct_attribute_differs_between_all_of_a_claims_devices(cluster, devices):
    devices.publish("a", device("g0", root="x"), device("g1", root="x"), device("g2"), device("g3", root="y"))
    cluster.start()
    distinct = [{"distinctAttribute": "gpu.test/root"}]
    devices.ask("three", wanted(count=3), constraints=distinct)
    devices.waits("three", "nodes", NO_DEVICES)
    cluster.delete("three")
    devices.ask("two", wanted(count=2), constraints=distinct)
    assert devices.given("two")[1] in (["g0", "g3"], ["g1", "g3"])


def test_a_device_with_binding_conditions_is_left_alone(cluster, devices):
    conditions = {"bindingConditions": ["Attached"], "bindingFailureConditions": ["Failed"]}
    devices.publish("a", device("fabric") | conditions, device("plain"))
    cluster.start()
    devices.ask("first")
    assert devices.given("first") == ("a", ["plain"])
    devices.ask("second")
    devices.waits("second", "nodes", f"Insufficient {GPU}")


def test_a_class_serves_an_extended_resource_through_a_claim_that_the_pod_owns(cluster, devices):
    devices.publish("a", *gpus(3))
    cluster.start(queues("[{name: ml}]"))
    with controllers(cluster.plane, "resourceclaim-controller", "garbagecollector", flags=(GATES,)):
        pod = cluster.submit("p", "p", "root.ml", extra={GPU: "2"})
        assert cluster.node_of("p") == "a"
        named = extended_claim_of(cluster, "p")
        claim = devices.get(named["resourceClaimName"])
        (mapping,) = named["requestMappings"]
        assert (mapping["containerName"], mapping["resourceName"]) == ("main", GPU)
        assert [result["request"] for result in results_of(claim)] == [mapping["requestName"]] * 2
        assert claim["metadata"]["annotations"] == {"resource.kubernetes.io/extended-resource-claim": "true"}
        assert [owner["uid"] for owner in claim["metadata"]["ownerReferences"]] == [pod["metadata"]["uid"]]
        assert devices.consumers(named["resourceClaimName"]) == ["p"]
        assert cluster.queue("root.ml")["allocatedResource"][GPU] == 2

        cluster.submit("next", "next", "root.ml", extra={"deviceclass.resource.kubernetes.io/gpu": "2"})
        cluster.restart()
        cluster.stays_pending("next", "nodes")
        assert cluster.queue("root.ml")["allocatedResource"][GPU] == 2
        cluster.delete("p")  # The claim controller of 1.34 overlooks that such a pod has finished.
        assert cluster.node_of("next", 60) == "a"


def test_a_node_with_a_device_plugin_needs_no_claim(cluster, devices):
    cluster.api.create(objects.node("plugin", extra={GPU: "1"}))
    cluster.start()
    cluster.submit("p", extra={GPU: "1"})
    assert cluster.node_of("p") == "plugin"
    assert (devices.claims(), extended_claim_of(cluster, "p")) == ({}, None)


def test_an_extended_resources_claim_is_made_once_despite_lost_answers(cluster, devices):
    devices.publish("a", *gpus(2))
    with FaultProxy(cluster.plane) as proxy:
        actions = ("create resourceclaims", "patch resourceclaims/status", "patch pods/status")
        rules = [proxy.inject(lose_reply(504), action, 1) for action in actions]
        cluster.start(flags=f"--kubeconfig {proxy.kubeconfig(cluster.kubeconfig)}")
        cluster.submit("p", extra={GPU: "1"})
        assert cluster.node_of("p", 60) == "a"
        assert all(rule.struck for rule in rules)
        holding = [name for name, claim in devices.claims().items() if results_of(claim)]
        assert holding == [extended_claim_of(cluster, "p")["resourceClaimName"]]


def test_an_extended_resources_claim_is_deleted_after_a_refused_bind(cluster, devices):
    devices.publish("a", *gpus(1))
    with FaultProxy(cluster.plane) as proxy, controllers(cluster.plane, "resourceclaim-controller", flags=(GATES,)):
        refusal = proxy.inject(refuse(403), "create pods/binding")
        cluster.start(flags=f"--kubeconfig {proxy.kubeconfig(cluster.kubeconfig)}")
        cluster.submit("p", extra={GPU: "1"})
        eventually(lambda: any(each.status == 200 for each in proxy.seen("delete resourceclaims")), "it is deleted", 60)
        refusal.lift()
        assert cluster.node_of("p", 90) == "a"
        name = extended_claim_of(cluster, "p")["resourceClaimName"]
        eventually(lambda: list(devices.claims()) == [name], "only the claim in use is left", 60)
        assert devices.consumers(name) == ["p"]
