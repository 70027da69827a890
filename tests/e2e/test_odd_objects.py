"""Whatever one tenant stores in the cluster, the scheduler stays up and serves the others."""

import json

import pytest

from kit import objects
from kit.cluster import PARTITION
from kit.objects import YK
from kit.process import eventually

ODD_TEXTS = [
    *(" ", "{", "null", "[7]", "-1", "1e400", "root..", "%s{}{0}", '\0\x1b\r\n"\\'),
    *("\N{UNICORN FACE}" * 2000, "[" * 20000),
    *('{"user": 7}', '{"user": "\\ud800"}', '{"user": "a b", "groups": [""]}'),
    *('{"cpu": "lots"}', '{"cpu": -1}', '{"cpu": "1e400", "memory": 1e300}', '{"": "1"}'),
]
POD_KEYS = [
    "app-id",
    "queue",
    "user.info",
    "placeholder",
    "task-group-name",
    "task-groups",
    "schedulingPolicyParameters",
]
NAMESPACE_KEYS = ["parentqueue", *(f"namespace.{key}" for key in ("quota", "guaranteed", "maxApps", "max.cpu"))]
LARGEST = str(2**63 - 1)


@pytest.fixture(autouse=True)
def room(cluster):
    cluster.add_node("n1", "64", extra={"pods": "1000"})


def tenant(cluster, name, annotations=None):
    namespace = f"{cluster.namespace}-{name}"
    cluster.api.create(objects.named("Namespace", namespace, annotations=annotations))
    return namespace


def assert_others_are_served(cluster):
    """Both by the scheduler that watched the odd objects arrive, and by one that finds them when it starts."""
    cluster.submit("before", "good")
    assert cluster.node_of("before") == "n1"
    cluster.schedulers[0].assert_alive()
    cluster.restart()
    cluster.submit("after", "good")
    assert cluster.node_of("after") == "n1"
    assert cluster.app("good")["usedResource"]["vcore"] == 2000
    for route in ("queues", "nodes", "applications/active", "applications/rejected"):
        status, text = cluster.http(f"{PARTITION}/{route}")
        assert status == 200
        json.loads(text)


def test_malformed_pod_annotations(cluster):
    cluster.start()
    odd = tenant(cluster, "odd")
    cluster.api.create_all(
        objects.pod(odd, f"p{k}-{t}", cpu="1m", annotations={YK + "app-id": f"app{k}-{t}", YK + key: text})
        for k, key in enumerate(POD_KEYS)
        for t, text in enumerate(ODD_TEXTS)
    )
    assert_others_are_served(cluster)


def test_malformed_namespace_annotations(cluster):
    cluster.start()
    for t, text in enumerate(ODD_TEXTS):
        odd = tenant(cluster, t, {YK + key: text for key in NAMESPACE_KEYS})
        cluster.api.create(objects.pod(odd, "p", cpu="1m"))
    assert_others_are_served(cluster)


def test_huge_quantities(cluster):
    cluster.start()
    huge = json.dumps({"cpu": "1e400", "memory": LARGEST})
    odd = tenant(cluster, "odd", {YK + "namespace.quota": huge, YK + "namespace.guaranteed": huge})
    for n, size in enumerate(["9E", "1e400", "8Ei", LARGEST, LARGEST]):
        pod = objects.pod(odd, f"p{n}", cpu=size, memory=size)
        pod["spec"]["containers"].append(objects.container("second", size, size))
        cluster.api.create(pod)
    assert_others_are_served(cluster)
    assert not any(pod["spec"].get("nodeName") for pod in cluster.api.items(f"/api/v1/namespaces/{odd}/pods"))


def test_a_huge_pod_that_comes_bound_takes_no_room_on_other_nodes(cluster):
    cluster.api.create(objects.node("n2"))
    cluster.start()
    cluster.api.create(objects.pod(tenant(cluster, "odd"), "huge", memory=LARGEST, nodeName="n2"))
    assert_others_are_served(cluster)


def test_huge_pods_that_come_bound_and_go_leave_the_totals_right(cluster):
    cluster.start()
    cluster.submit("small", "small")
    cluster.node_of("small")
    for n in range(3):
        cluster.submit(f"huge-{n}", "huge", memory=LARGEST, nodeName="n1")
    eventually(lambda: cluster.queue("root")["allocatedResource"]["pods"] == 4, "the huge pods count")
    assert cluster.queue("root")["allocatedResource"]["memory"] == int(LARGEST)
    for n in range(3):
        cluster.delete(f"huge-{n}")
    small = {"vcore": 1000, "memory": 64 * 2**20, "pods": 1}
    eventually(lambda: cluster.queue("root")["allocatedResource"] == small, "only the small pod counts")


def test_a_bad_quota_annotation_gets_a_warning(cluster):
    cluster.annotate_namespace({YK + "namespace.quota": '{"cpu": "lots"}'})
    cluster.start()
    cluster.submit("p")
    assert cluster.node_of("p") == "n1"
    about = f"/api/v1/events?fieldSelector=involvedObject.name%3D{cluster.namespace},type%3DWarning"
    event = eventually(lambda: cluster.api.items(about), "a warning about the namespace")[0]
    assert "namespace.quota is ignored" in event["message"]


def test_a_pod_with_the_longest_name_gets_its_event(cluster):
    cluster.start()
    name = ("a." * 127)[:253]
    cluster.submit(name)
    eventually(lambda: cluster.events(name, "Scheduled"), "a Scheduled event")


def test_a_pod_whose_resource_claim_is_missing_waits_with_a_reason(cluster):
    cluster.start()
    cluster.submit("p", resourceClaims=[{"name": "gpu", "resourceClaimName": "gpu"}])
    if cluster.api.minor_version() < 34:  # The API server drops the field, as the feature is off.
        assert cluster.node_of("p") == "n1"
        return
    cluster.told("p", "FailedScheduling", 'resourceclaim "gpu" not found')
    cluster.submit("sibling")
    assert cluster.node_of("sibling") == "n1"
    cluster.stays_pending("p", "device-claim")
    assert cluster.scheduled_condition("p").get("reason") != "Unschedulable", "it asks for no nodes"
