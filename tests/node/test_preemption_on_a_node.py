"""A kubelet rejects a pod whose victim has not yet stopped, so here a bind that came too early would show."""

from kit.objects import replicated
from kit.process import eventually
from real_cluster import NODE

# How many cores the node has depends on the machine.
SLOT = "example.com/slot"


def test_the_kubelet_admits_each_pod_that_preempted(release, tenant):
    release.api.patch(f"/api/v1/nodes/{NODE}/status", {"status": {"capacity": {SLOT: "4"}}})
    eventually(lambda: SLOT in release.api.get(f"/api/v1/nodes/{NODE}")["status"]["allocatable"], "it has slots", 60)

    slow_to_stop = tenant.template("greedy", "root.greedy", extra={SLOT: "1"}, terminationGracePeriodSeconds=6)
    slow_to_stop["spec"]["containers"][0]["command"] = ["/busybox", "sleep", "1d"]  # As process 1, it ignores SIGTERM.
    release.api.create(replicated("Deployment", slow_to_stop, 4))
    tenant.await_running("greedy", 4)
    first = {pod["metadata"]["name"] for pod in tenant.pods("greedy")}

    for name in ("owed-0", "owed-1"):
        release.api.create(tenant.template(name, "root.owed", extra={SLOT: "1"}))
    tenant.await_running("owed", 2)

    survivors = {pod["metadata"]["name"] for pod in tenant.pods("greedy", "Running")}
    assert len(survivors) == 2
    assert survivors < first
    assert [pod["spec"].get("nodeName") for pod in tenant.pods("greedy", "Pending")] == [None, None]
    rejections = [event for event in release.api.items(f"{tenant.path}/events") if event["reason"].startswith("OutOf")]
    assert rejections == []
