"""Scenes from public bug reports against other schedulers, with the right outcome. Sizes are reduced."""

import collections
import time

import pytest

from kit import objects
from kit.cluster import queues
from kit.kubelet import SLOW_EXIT
from kit.objects import gang
from kit.process import eventually

FAST = "submitacl: '*', properties: {preemption.delay: 1s}"
GPU = "nvidia.com/gpu"
TAINT = {"key": "maintenance", "effect": "NoSchedule"}


def guaranteed(name, amounts):
    return f"{{name: {name}, resources: {{guaranteed: {{{amounts}}}}}}}"


def asks_for_a_node(pod):
    """What the Cluster Autoscaler and Karpenter look for."""
    waits = any(
        c["type"] == "PodScheduled" and c.get("reason") == "Unschedulable" for c in pod["status"].get("conditions", [])
    )
    return waits and not pod["spec"].get("nodeName") and not pod["status"].get("nominatedNodeName")


def is_leaving(cluster, name):
    return "deletionTimestamp" in cluster.pod(name)["metadata"]


def test_a_pod_that_awaits_its_victim_does_not_ask_for_a_node(cluster):
    """https://github.com/volcano-sh/volcano/issues/3499
    A pod has preempted, and its victim is slow to end: the autoscaler must not buy a node for it as well."""
    cluster.priority_class("urgent", 100)
    cluster.add_node("n1", "2")
    cluster.start(
        queues(
            f"[{guaranteed('a', 'vcore: 2')}, {{name: b}}]", root="submitacl: '*', properties: {preemption.delay: 4s}"
        )
    )
    cluster.submit("victim", "victim", "root.b", cpu="2", labels={SLOW_EXIT: "yes"}, terminationGracePeriodSeconds=600)
    cluster.node_of("victim")
    cluster.submit("owed", "owed", "root.a", cpu="2", priorityClassName="urgent")
    eventually(lambda: is_leaving(cluster, "victim"), "the victim is deleted")
    eventually(lambda: not asks_for_a_node(cluster.pod("owed")), "the preemptor stops asking for a node", 8)


def test_nothing_is_evicted_for_a_gang_that_cannot_form(cluster):
    """https://github.com/volcano-sh/volcano/issues/3673
    A gang of 4 can reclaim room for only 2 members, so the evictions would be for nothing."""
    cluster.add_node("n1", "4")
    cluster.start(queues(f"[{guaranteed('a', 'vcore: 2')}, {guaranteed('b', 'vcore: 2')}]", root=FAST))
    cluster.submit_many("b", 4, "root.b")
    cluster.settles_at("b", 4)
    cluster.submit_many("a", 4, "root.a", annotations=gang("all", {"all": (4, "1")}))
    time.sleep(7)
    assert (cluster.bound("a"), len(cluster.bound("b"))) == ([], 4)


def test_the_lowest_priority_is_reclaimed_first(cluster):
    """https://github.com/volcano-sh/volcano/issues/2807
    A borrower runs 5 low jobs and then 3 medium ones; the owner takes back 4 GPUs."""
    for name, value in (("low", 1), ("medium", 50), ("high", 100)):
        cluster.priority_class(name, value)
    cluster.add_node("n1", "16", extra={GPU: "8"})
    cluster.start(queues(f"[{guaranteed('a', GPU + ': 5')}, {guaranteed('b', GPU + ': 3')}]", root=FAST))
    for level, count in (("low", 5), ("medium", 3)):
        for n in range(count):
            cluster.submit(f"{level}-{n}", f"{level}-{n}", "root.b", extra={GPU: "1"}, priorityClassName=level)
        cluster.settles_at(level, count)
    cluster.submit("owed", "owed", "root.a", extra={GPU: "4"}, priorityClassName="high")
    cluster.node_of("owed")
    assert (len(cluster.bound("low")), len(cluster.bound("medium"))) == (1, 3)


def test_a_queue_within_its_gpu_guarantee_keeps_its_gpus(cluster):
    """https://github.com/kubernetes-sigs/kueue/issues/10171
    GPUs are short and CPU is not. Queue c has borrowed GPUs; b has only its own, but is over its CPU guarantee."""
    cluster.add_node("n1", "32", extra={GPU: "4"})
    share = f"vcore: 2, {GPU}: 2"
    cluster.start(queues(f"[{guaranteed('a', share)}, {guaranteed('b', share)}, {{name: c}}]", root=FAST))
    for queue in "cb":
        cluster.submit_many(queue, 2, f"root.{queue}", cpu="3", extra={GPU: "1"})
        cluster.settles_at(queue, 2)
    cluster.submit("owed", "owed", "root.a", extra={GPU: "1"})
    cluster.node_of("owed")
    assert (len(cluster.bound("b")), len(cluster.bound("c"))) == (2, 1)


def test_room_that_another_scheduler_has_preempted_for_is_left_alone(cluster):
    """https://github.com/kubernetes/kubernetes/issues/130429
    The default scheduler evicts our pod for a critical one and nominates the node; our pod's successor is waiting."""
    cluster.priority_class("critical", 1000)
    cluster.add_node("n1", "2")
    cluster.start()
    cluster.submit("batch-0", "batch", cpu="2")
    cluster.node_of("batch-0")
    cluster.submit("theirs", cpu="2", schedulerName="default-scheduler", priorityClassName="critical")
    cluster.api.patch(cluster.pod_path("theirs") + "/status", {"status": {"nominatedNodeName": "n1"}})
    cluster.submit("batch-1", "batch", cpu="2")
    cluster.stays_pending("batch-1", "nodes", seconds=1)
    cluster.delete("batch-0")
    cluster.stays_pending("batch-1", "nodes", seconds=3)


@pytest.mark.parametrize("idle_node", [False, True], ids=["as_reported", "beside_an_idle_tainted_node"])
def test_freed_room_goes_to_the_higher_priority(cluster, idle_node):
    """https://github.com/volcano-sh/volcano/issues/2052
    One job fills the workers; a regular job waits, then an urgent one; the first ends."""
    cluster.priority_class("urgent", 100, preemptionPolicy="Never")  # so that kube-scheduler can be asked too
    cluster.add_node("n1", "2")
    if idle_node:
        cluster.add_node("control-plane", "2", taints=[TAINT])
    cluster.start()
    cluster.submit("first", "first", cpu="2")
    cluster.node_of("first")
    cluster.submit("regular", "regular", cpu="2")
    cluster.stays_pending("regular", "nodes", seconds=4)
    cluster.submit("urgent", "urgent", cpu="2", priorityClassName="urgent")
    cluster.stays_pending("urgent", "nodes", seconds=4)
    cluster.finish("first")
    assert eventually(cluster.bound, "one is bound") == ["urgent"]


def test_small_jobs_do_not_starve_an_urgent_large_one_of_quota(cluster):
    """https://github.com/volcano-sh/volcano/issues/3095
    The nodes have room and the queue is full. Later, smaller jobs of lower priority take each gap in the quota."""
    cluster.priority_class("urgent", 100)
    cluster.add_node("n1", "32")
    cluster.start(queues("[{name: q, resources: {max: {vcore: 3}}}]"))
    for n in range(3):
        cluster.submit(f"small-{n}", f"small-{n}", "root.q")
    cluster.settles_at("small", 3)
    cluster.submit("large", "large", "root.q", cpu="2", priorityClassName="urgent")
    cluster.stays_pending("large", "queue-quota", seconds=3)
    for n in range(3, 12):
        cluster.submit(f"small-{n}", f"small-{n}", "root.q")
    for _ in range(6):
        if not cluster.bound("large"):
            cluster.finish(min(cluster.bound("small"), key=lambda name: int(name[6:])))
            time.sleep(1)
    assert cluster.bound("large") == ["large"]


def test_an_empty_node_is_not_kept_for_a_pod_that_is_out_of_quota(cluster):
    """https://github.com/apache/yunikorn-core/pull/1025 and /pull/1067 (YUNIKORN-3092, 3219)
    A pod reserves a node; its queue then fills up elsewhere; the node empties, and another queue wants it."""
    cluster.add_node("n1", "4", labels={"pool": "x"})
    cluster.add_node("n2", "4", labels={"pool": "y"})
    cluster.start(queues("[{name: a, resources: {max: {vcore: 4}}}, {name: b}]"))
    cluster.submit("old", "old", "root.b", nodeSelector={"pool": "x"})
    cluster.node_of("old")
    cluster.submit("large", "large", "root.a", cpu="4", nodeSelector={"pool": "x"})
    cluster.stays_pending("large", "nodes", seconds=4)
    cluster.submit("service", "service", "root.a", nodeSelector={"pool": "y"})
    time.sleep(1)
    cluster.finish("old")
    cluster.submit("other", "other", "root.b", nodeSelector={"pool": "x"})
    eventually(lambda: {"large", "other"} & set(cluster.bound()), "somebody uses the empty node", 10)


def test_pods_without_requests_are_spread(cluster):
    """https://github.com/kubernetes/kubernetes/issues/129138
    30 pods that request nothing, on 3 equal and empty nodes."""
    for n in range(3):
        cluster.add_node(f"n{n}")
    cluster.start()
    cluster.submit_many("task", 30, containers=[{"name": "main", "image": "registry.k8s.io/pause:3.10"}])
    cluster.settles_at("task", 30)
    spread = collections.Counter(pod["spec"]["nodeName"] for pod in cluster.pods("task"))
    assert max(spread.values()) <= 20, spread


def test_a_gang_that_is_created_again_starts_whole_or_not_at_all(cluster):
    """https://github.com/kubernetes-sigs/scheduler-plugins/issues/560, koordinator-sh/koordinator/pull/1380
    A controller restarts a job by replacing all its pods under the same ID; half the room has gone meanwhile."""
    cluster.add_node("n1", "4")
    cluster.start()
    annotations = gang("all", {"all": (4, "1")}, "gangSchedulingStyle=Hard")
    cluster.submit_many("job", 4, annotations=annotations)
    cluster.settles_at("job", 4)
    for n in range(4):
        cluster.delete(f"job-{n}")
    cluster.submit("other", "other", cpu="2")
    cluster.node_of("other")
    for n in range(4):
        cluster.submit(f"again-{n}", "job", annotations=annotations)
    time.sleep(4)
    assert cluster.bound("again") == []


def test_a_new_node_takes_its_waiting_daemonset_pod_first(cluster):
    """https://github.com/aws/karpenter-provider-aws/issues/9269
    A new node's start-up taint is lifted while its agent and an older backlog both wait. No job need die."""
    cluster.add_node("n1", "4", taints=[TAINT])
    cluster.start()
    cluster.submit_many("job", 6)
    time.sleep(1.5)
    cluster.submit("agent", "agent", owner="DaemonSet", affinity=objects.on_node("n1"))
    cluster.stays_pending("agent", "nodes", seconds=2)
    cluster.api.patch("/api/v1/nodes/n1", {"spec": {"taints": None}})
    cluster.node_of("agent", 10)
    cluster.settles_at("job", 3)
    assert len(cluster.pods("job")) == 6


def test_a_pod_that_tolerates_the_cordon_reaches_the_cordoned_node(cluster):
    """https://github.com/kai-scheduler/KAI-Scheduler/issues/1933
    A diagnostic pod is pinned to a suspect node that has been cordoned."""
    cordon = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
    cluster.add_node("n1", unschedulable=True, taints=[cordon])
    cluster.start()
    cluster.submit("probe", "probe", affinity=objects.on_node("n1"), tolerations=[{**cordon, "operator": "Exists"}])
    cluster.node_of("probe", 8)


def test_finished_applications_are_still_counted_after_their_dynamic_queue_has_gone(cluster):
    """yunikorn-core be3bb487 (YUNIKORN-3310)
    A namespace's only job ends, and its dynamic queue goes with it; a scraper must still learn of the job."""
    cluster.add_node("n1", "1")
    cluster.start()
    cluster.submit(
        "job",
        "job",
        annotations=gang("all", {"all": (2, "1")}, "placeholderTimeoutInSeconds=1 gangSchedulingStyle=Hard"),
    )
    eventually(lambda: cluster.apps("completed"), "the application has ended")
    time.sleep(1)
    counts = [
        line
        for line in cluster.http("/ws/v1/metrics")[1].splitlines()
        if f'queue="root.{cluster.namespace}"' in line and 'state="failed"' in line
    ]
    assert any(line.endswith(" 1") for line in counts), counts
