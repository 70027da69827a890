"""A PodGroup stays all or nothing when members are lost, binds fail, volumes are late or the scheduler restarts."""

import contextlib

import pytest

from kit.api import ApiError, collection_of
from kit.cluster import queues
from kit.controllers import controllers
from kit.fault_proxy import FaultProxy, hang, refuse
from kit.groups import add_racks, installed, within
from kit.objects import named
from kit.process import consistently, eventually

pytestmark = pytest.mark.beyond

ONE_QUEUE = queues("[{name: default}]")
PATIENCE = 90  # Back-offs double, and the machine may be busy.
BIND = "create pods/binding"
SIZE = {"accessModes": ["ReadWriteOnce"], "storageClassName": "disk"}


def names(cluster, prefix):
    return [pod["metadata"]["name"] for pod in cluster.pods(prefix)]


def full_cluster(cluster, recovery_timeout="30m"):
    """A group of two fills the only node, and the pod `other` waits for room."""
    groups = installed(cluster)
    cluster.add_node("n1", "2")
    cluster.start(ONE_QUEUE, {"alicorn.groupRecoveryTimeout": recovery_timeout})
    groups.submit("job", 2)
    cluster.settles_at("job", 2)
    cluster.submit("other", "other")
    cluster.stays_pending("other", "nodes")
    return groups


# Members that end


def test_a_lost_members_room_goes_to_its_replacement(cluster):
    groups = installed(cluster)
    add_racks(cluster, a=2, b=1)
    cluster.start()
    groups.submit("job", 2, annotations=within("rack"))
    cluster.settles_at("job", 2)
    cluster.submit_many("other", 3, nodeSelector={"rack": "a"})
    cluster.delete("job-1")
    cluster.settles_at("other", 0)
    groups.join("job", 1, name="job-1-again", annotations=within("rack"))
    assert cluster.node_of("job-1-again")[0] == "a"


def test_a_failed_members_room_is_kept(cluster):
    groups = full_cluster(cluster)
    cluster.finish("job-1", "Failed")
    cluster.settles_at("other", 0)
    groups.join("job", 1, name="job-1-again")
    cluster.node_of("job-1-again")
    assert cluster.bound() == ["job-0", "job-1-again"]


@pytest.mark.parametrize("then", ["kept", "deleted"])
def test_a_member_that_succeeded_is_not_lost(cluster, then):
    full_cluster(cluster, "3s")
    cluster.finish("job-1")
    if then == "deleted":
        cluster.delete("job-1")
    cluster.node_of("other")
    consistently(lambda: cluster.bound() == ["job-0", "other"], "the last member runs on past the time-out", 6)


def test_a_member_that_succeeded_while_the_scheduler_was_down_is_not_lost(cluster):
    full_cluster(cluster, "3s")
    cluster.kill()
    cluster.finish("job-1")
    cluster.start()
    cluster.node_of("other")
    consistently(lambda: cluster.bound() == ["job-0", "other"], "the last member runs on past the time-out", 6)


def test_a_group_that_stays_below_its_minimum_is_released_whole(cluster):
    full_cluster(cluster, "8s")
    cluster.finish("job-1", "Failed")
    consistently(lambda: cluster.bound() == ["job-0"], "the survivor waits for a replacement", 2)
    eventually(lambda: cluster.bound() == ["other"], "the survivor is deleted, and the room is free", 30)


def test_no_room_is_kept_for_a_group_whose_members_are_all_deleted(cluster):
    full_cluster(cluster)
    for name in names(cluster, "job"):
        cluster.delete(name)
    cluster.node_of("other")


def test_a_replacement_ends_the_recovery_timeout(cluster):
    groups = full_cluster(cluster, "5s")
    cluster.delete("job-1")
    groups.join("job", 1, name="job-1-again")
    cluster.node_of("job-1-again")
    consistently(lambda: cluster.bound() == ["job-0", "job-1-again"], "the group runs on past the time-out", 8)


def test_a_group_that_shrinks_with_its_minimum_frees_the_room(cluster):
    groups = full_cluster(cluster, "5s")
    cluster.delete("job-1")
    groups.change("job", minMember=1)
    cluster.node_of("other")
    consistently(lambda: cluster.bound() == ["job-0", "other"], "the group runs on past the time-out", 8)


# Binds that fail


def test_a_group_that_a_crash_left_half_bound_is_finished_first(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "4")
    cluster.priority_class("urgent", 100)
    with FaultProxy(cluster.plane) as proxy:
        proxy.inject(hang, BIND, when=lambda request: request.name in ("job-2", "job-3"))
        cluster.start(flags=f"--kubeconfig {proxy.kubeconfig(cluster.kubeconfig)}")
        groups.submit("job", 4)
        cluster.settles_at("job", 2)
        cluster.kill()
    cluster.submit_many("other", 2, priorityClassName="urgent")
    cluster.start()
    cluster.settles_at("job", 4)
    assert cluster.bound("other") == []


def test_a_bind_that_is_refused_twice_costs_no_member(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "3")
    with FaultProxy(cluster.plane) as proxy:
        rule = proxy.inject(refuse(403), BIND, times=2, when=lambda request: request.name == "job-2")
        cluster.start(flags=f"--kubeconfig {proxy.kubeconfig(cluster.kubeconfig)}")
        groups.submit("job", 3)
        cluster.settles_at("job", 3, PATIENCE)
        assert len(rule.struck) == 2
        assert len(proxy.seen(BIND)) == 3 + 2
        assert proxy.seen("create pods") == proxy.seen("delete pods") == []
        cluster.kill()


@contextlib.contextmanager
def binding_denied(cluster, pod):
    def is_denied():
        binding = named("Binding", pod, target={"kind": "Node", "name": "n1"})
        try:
            cluster.api.call("POST", f"{cluster.pod_path(pod)}/binding?dryRun=All", binding)
        except ApiError as error:
            return "not on these nodes" in str(error)
        return False

    version = "admissionregistration.k8s.io/v1"
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods/binding"]}
    check = {"expression": f"request.name != '{pod}'", "message": "not on these nodes"}
    policy = {"matchConstraints": {"resourceRules": [rule]}, "validations": [check]}
    use = {"policyName": "binds", "validationActions": ["Deny"]}
    made = [
        named("ValidatingAdmissionPolicy", "binds", version, spec=policy),
        named("ValidatingAdmissionPolicyBinding", "binds", version, spec=use),
    ]
    try:
        cluster.api.create_all(made)
        eventually(is_denied, "the policy is in force")
        yield
    finally:
        for each in made:
            cluster.api.delete(f"{collection_of(each)}/binds")
        eventually(lambda: not is_denied(), "the policy is lifted")


def test_a_bind_that_is_refused_for_good_rolls_the_group_back_once(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "3")
    groups.submit("job", 3)
    with binding_denied(cluster, "job-2"):
        cluster.start()
        eventually(lambda: names(cluster, "job") == ["job-2"], "the bound members are deleted", PATIENCE)
        cluster.told("job-2", "PodBindFailure", "not on these nodes")
        cluster.submit("other", "other", cpu="3")
        cluster.finish("other")

        for rank in (0, 1):
            groups.join("job", rank)
        consistently(lambda: cluster.bound() == [], "no member is bound before the refused one", 10)
        assert len(cluster.pods("job")) == 3
    cluster.settles_at("job", 3, PATIENCE)


# Volumes


def submit_with_claims(cluster, groups, provisioner):
    """A group of two, each of which has a claim of its own name."""
    waiting = {"provisioner": provisioner, "volumeBindingMode": "WaitForFirstConsumer"}
    cluster.api.create(named("StorageClass", "disk", "storage.k8s.io/v1", **waiting))
    groups.declare("job", 2)
    for rank in range(2):
        spec = {**SIZE, "resources": {"requests": {"storage": "1Gi"}}}
        cluster.api.create(named("PersistentVolumeClaim", f"job-{rank}", namespace=cluster.namespace, spec=spec))
        groups.join("job", rank, volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": f"job-{rank}"}}])


def claim(cluster, name):
    return cluster.api.get(f"/api/v1/namespaces/{cluster.namespace}/persistentvolumeclaims/{name}")


def selected_node(cluster, name):
    return claim(cluster, name)["metadata"].get("annotations", {}).get("volume.kubernetes.io/selected-node")


def add_volume(cluster, node, **spec):
    there = {"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}
    spec |= {**SIZE, "capacity": {"storage": "1Gi"}, "csi": {"driver": "disk.test", "volumeHandle": node}}
    spec["nodeAffinity"] = {"required": {"nodeSelectorTerms": [{"matchExpressions": [there]}]}}
    cluster.api.create(named("PersistentVolume", f"on-{node}", spec=spec))


def provision(cluster, name):
    """Does what a CSI provisioner does, and waits for the volume controller."""
    node = eventually(lambda: selected_node(cluster, name), f"a node is selected for {name}")
    reference = {key: claim(cluster, name)["metadata"][key] for key in ("namespace", "name", "uid")}
    add_volume(cluster, node, claimRef=reference)
    eventually(lambda: claim(cluster, name)["status"]["phase"] == "Bound", f"the claim {name} is bound", 60)
    return node


def test_no_member_is_bound_until_every_members_volume_is_provisioned(cluster):
    groups = installed(cluster)
    add_racks(cluster, a=1)
    submit_with_claims(cluster, groups, "disk.test")
    cluster.start()
    eventually(lambda: cluster.scheduled_condition("job-0").get("reason") == "Unschedulable", "the group lacks room")
    assert [selected_node(cluster, name) for name in ("job-0", "job-1")] == [None, None]

    add_racks(cluster, b=1)
    with controllers(cluster.plane, "persistentvolume-binder"):
        first = provision(cluster, "job-0")
        cluster.submit("other", "other")
        cluster.settles_at("", 0)
        second = provision(cluster, "job-1")
        assert [cluster.node_of("job-0"), cluster.node_of("job-1")] == [first, second]


def test_two_members_do_not_count_on_one_free_volume(cluster):
    groups = installed(cluster)
    for name in ("n1", "n2"):
        cluster.add_node(name)
    add_volume(cluster, "n1")
    submit_with_claims(cluster, groups, "kubernetes.io/no-provisioner")
    with controllers(cluster.plane, "persistentvolume-binder"):
        path = "/api/v1/persistentvolumes/on-n1"
        eventually(lambda: cluster.api.get(path)["status"]["phase"] == "Available", "the volume is free", 60)
        cluster.start()
        eventually(lambda: cluster.events("job-1", "FailedScheduling"), "the group is told that it waits")
        cluster.settles_at("job", 0)
        assert "claimRef" not in cluster.api.get(path)["spec"]
        add_volume(cluster, "n2")
        cluster.settles_at("job", 2, 60)
    for name in ("job-0", "job-1"):
        assert claim(cluster, name)["spec"]["volumeName"] == f"on-{cluster.node_of(name)}"
