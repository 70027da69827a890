"""A gang goes on after a restart, a change of scheduler, or the loss of a placeholder or its node."""

import pytest

from kit import objects
from kit.cluster import PARTITION
from kit.objects import YK, gang, member
from kit.process import consistently, eventually

SPARK = {"driver": (1, "1"), "executor": (3, "1")}


def by_name(allocations):
    return {a["allocationTags"]["kubernetes.io/meta/podName"]: a for a in allocations}


def placeholder_uids(cluster):
    return {pod["metadata"]["uid"] for pod in cluster.pods("tg-")}


def leave_placeholder(cluster, driver, group, number, **spec):
    """Creates a placeholder as YuniKorn 1.9 does, and returns its UID."""
    size = {"cpu": "1", "memory": "64Mi"}
    hardened = {
        "privileged": False,
        "allowPrivilegeEscalation": False,
        "readOnlyRootFilesystem": True,
        "capabilities": {"drop": ["ALL"]},
    }
    pod = objects.pod(
        cluster.namespace,
        f"tg-job-{group}-x7k2m9q4a{number}",
        labels={YK + "app-id": "job", YK + "queue": ""},
        annotations={**gang(group, SPARK), "internal.yunikorn.apache.org/placeholder": "true"},
        terminationGracePeriodSeconds=0,
        securityContext={"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        containers=[objects.container("pause", resources={"requests": size, "limits": size}, securityContext=hardened)],
        **spec,
    )
    owner = {"apiVersion": "v1", "kind": "Pod", "name": "driver", "uid": driver["metadata"]["uid"]}
    pod["metadata"]["ownerReferences"] = [{**owner, "controller": False, "blockOwnerDeletion": True}]
    return cluster.api.create(pod)["metadata"]["uid"]


@pytest.mark.beyond
def test_every_route_still_knows_who_used_a_placeholder_after_a_restart(cluster):
    def in_every_route():
        dump = cluster.rest("/debug/fullstatedump")
        holders = [
            cluster.app("job"),
            cluster.apps()[0],
            cluster.rest(f"{PARTITION}/queue/{cluster.app('job')['queueName']}/applications")[0],
            cluster.rest(f"{PARTITION}/node/n1"),
            cluster.rest(f"{PARTITION}/nodes")[0],
            dump["applications"][0],
            dump["nodes"][0]["nodesInfo"][0],
        ]
        fields = ("placeholder", "placeholderUsed", "taskGroupName", "requestTime")
        seen = [{name: tuple(map(a.get, fields)) for name, a in by_name(h["allocations"]).items()} for h in holders]
        assert all(each == seen[0] for each in seen)
        return seen[0]

    cluster.add_node("n1", "8")
    cluster.start()
    cluster.submit("driver", "job", annotations=gang("driver", SPARK))
    cluster.settles_at("driver", 1)
    cluster.submit("executor", "job", annotations=member("executor"))
    cluster.submit("second-driver", "job", annotations=member("driver"))
    cluster.node_of("executor")
    cluster.node_of("second-driver")
    before = in_every_route()
    assert before["driver"][:3] == (None, True, "driver")
    assert before["executor"][:3] == (None, True, "executor")
    assert before["second-driver"][:3] == (None, None, "driver")
    assert before["executor"][3] < before["second-driver"][3], "the executor dates from its placeholder"
    cluster.restart()
    eventually(lambda: len(cluster.app("job").get("allocations", [])) == 5, "the gang is recovered")
    assert in_every_route() == before


@pytest.mark.parametrize("driver_runs", [True, False], ids=["driver-runs", "driver-waits"])
def test_a_complete_gang_of_yunikorns_is_taken_over(cluster, driver_runs):
    cluster.add_node("n1", "4")
    driver = cluster.submit("driver", "job", annotations=gang("driver", SPARK), nodeName="n1" if driver_runs else "")
    if not driver_runs:
        leave_placeholder(cluster, driver, "driver", 0, nodeName="n1")
    held = {leave_placeholder(cluster, driver, "executor", n, nodeName="n1") for n in range(3)}
    cluster.start()
    cluster.node_of("driver")
    cluster.submit("intruder", "other")
    consistently(lambda: placeholder_uids(cluster) == held, "no placeholder comes or goes", 2)
    for n in range(3):
        cluster.submit(f"executor-{n}", "job", annotations=member("executor"))
    eventually(lambda: cluster.bound() == ["driver", "executor-0", "executor-1", "executor-2"], "the members run")
    assert by_name(cluster.app("job")["allocations"])["executor-0"]["placeholderUsed"]
    assert cluster.pods("tg-") == []


def test_a_partial_gang_of_yunikorns_is_completed(cluster):
    cluster.add_node("n1", "3")
    driver = cluster.submit("driver", "job", annotations=gang("driver", SPARK))
    leave_placeholder(cluster, driver, "driver", 0, nodeName="n1")
    kept = {leave_placeholder(cluster, driver, "executor", 0, nodeName="n1")}
    kept.add(leave_placeholder(cluster, driver, "executor", 1))
    cluster.start()
    eventually(lambda: len(cluster.pods("tg-")) == 4, "the missing placeholder is created")
    # One more would fit, but the two that wait are placed together.
    cluster.settles_at("tg-", 2)
    assert cluster.bound("driver") == []
    cluster.add_node("n2", "1")
    cluster.node_of("driver")
    assert len(cluster.bound("tg-job-executor-")) == 3
    assert kept < placeholder_uids(cluster)


@pytest.mark.beyond
def test_a_placeholder_whose_owner_is_gone_is_deleted(cluster):
    cluster.add_node("n1", "1")
    driver = cluster.submit("driver", "job", annotations=gang("driver", SPARK))
    leave_placeholder(cluster, driver, "executor", 0, nodeName="n1")
    leave_placeholder(cluster, driver, "executor", 1)
    cluster.delete("driver")
    cluster.start()
    eventually(lambda: cluster.pods() == [], "the placeholders are deleted")
    cluster.submit("next", "next")
    cluster.node_of("next")
    assert cluster.pods("tg-") == []


@pytest.mark.beyond
def test_a_placeholder_that_is_deleted_while_the_gang_forms_is_replaced(cluster):
    cluster.add_node("n1", "3")
    cluster.start()
    cluster.submit("driver", "job", annotations=gang("driver", SPARK))
    eventually(lambda: len(cluster.pods("tg-")) == 4, "the placeholders are created")
    before = placeholder_uids(cluster)
    cluster.delete(cluster.pods("tg-")[0]["metadata"]["name"])
    eventually(lambda: len(placeholder_uids(cluster) - before) == 1, "another takes its place")
    cluster.settles_at("tg-", 0)
    assert len(cluster.pods("tg-")) == 4
    assert cluster.bound("driver") == []
    cluster.add_node("n2", "1")
    cluster.node_of("driver")


def test_a_member_moves_when_its_placeholders_node_is_cordoned(cluster):
    cluster.add_node("n1", "4")
    cluster.start()
    cluster.submit("driver", "job", annotations=gang("driver", SPARK))
    cluster.node_of("driver")
    cluster.add_node("n2", "1")
    cluster.api.patch("/api/v1/nodes/n1", {"spec": {"unschedulable": True}})
    eventually(lambda: not cluster.rest(f"{PARTITION}/node/n1")["schedulable"], "the cordon is seen")
    cluster.submit("executor", "job", annotations=member("executor"))
    assert cluster.node_of("executor") == "n2"
    assert len(cluster.pods("tg-")) == 2
    assert cluster.rest(f"{PARTITION}/node/n2")["allocations"][0]["placeholderUsed"]


@pytest.mark.beyond
def test_a_failed_delete_of_a_placeholder_is_tried_again(cluster):
    cluster.add_node("n1", "4")
    cluster.start()
    with cluster.failing("pods", "DELETE"):
        cluster.submit("driver", "job", annotations=gang("driver", SPARK))
        cluster.settles_at("tg-", 4)
        assert cluster.bound("driver") == []
    cluster.node_of("driver")
    assert len(cluster.pods("tg-")) == 3
