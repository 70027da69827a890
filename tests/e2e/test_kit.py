"""The guards on which the other tests rely can fail."""

import signal

import pytest

from kit.objects import container, named


@pytest.mark.parametrize(
    ("fields", "excess"),
    [
        ({"cpu": "3500m"}, {"cpu": 500}),
        ({"memory": "16Gi"}, {"memory": 2**26}),
        ({"extra": {"nvidia.com/gpu": "1"}}, {"nvidia.com/gpu": 1}),
        ({"initContainers": [container("side", restartPolicy="Always"), container("init", "3")]}, {"cpu": 1000}),
    ],
    ids=["cpu", "memory", "gpu", "init"],
)
def test_a_bind_past_any_resource_of_a_node_is_noticed(cluster, fields, excess):
    cluster.add_node("n1", "4")
    cluster.submit("first", nodeName="n1")
    cluster.submit("p", **fields)
    binding = named("Binding", "p", target={"kind": "Node", "name": "n1"})
    cluster.api.call("POST", cluster.pod_path("p") + "/binding", binding)
    with pytest.raises(AssertionError):
        cluster.kubelet.verify()
    assert cluster.kubelet.faults.pop() == f"p overcommits n1 by {excess}"


def test_a_pod_does_not_count_as_staying_pending_for_another_cause_or_under_a_hung_scheduler(cluster):
    cluster.start()
    cluster.submit("p")
    cluster.stays_pending("p", "nodes")
    with pytest.raises(AssertionError, match="nodes"):
        cluster.stays_pending("p", "queue-quota", patience=0)
    cluster.schedulers[-1].signal(signal.SIGSTOP)
    with pytest.raises(TimeoutError):
        cluster.stays_pending("p", "nodes")
