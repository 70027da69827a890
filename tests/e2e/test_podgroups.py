"""Gangs without placeholders: all or nothing, in one part of the network, and preempted whole."""

import pytest

from kit import objects
from kit.cluster import queues
from kit.groups import CHART_KEYS, KUEUE, Groups, add_racks, install_crd, installed, remove_crd, within
from kit.objects import COSCHEDULING, VOLCANO
from kit.process import consistently, eventually

pytestmark = pytest.mark.beyond

either_api = pytest.mark.parametrize("api", CHART_KEYS, ids=CHART_KEYS.get)

FAST = "submitacl: '*', properties: {preemption.delay: 1s}"
LEVELS = {"alicorn.topology.levels": "block,rack"}
AS_VOLCANO = {"alicorn.schedulerNames": "yunikorn,volcano"}
FOUR_CORES = queues("[{name: default, resources: {max: {vcore: 4}}}]")
PROBE_SECONDS = 90  # The scheduler looks for a missing CRD with a back-off of up to half a minute.


def owed(cores):
    return queues(f"[{{name: owner, resources: {{guaranteed: {{vcore: {cores}}}}}}}, {{name: guest}}]", root=FAST)


def is_skipped(cluster, name, words):
    def says_so():
        condition = cluster.scheduled_condition(name)
        return condition.get("reason") == "SchedulingSkipped" and words in condition["message"]

    eventually(says_so, f"{name} is skipped, with a message that has {words!r}")
    assert cluster.scheduled_condition(name)["status"] == "False"


def ask_for_nodes(cluster, *names):
    eventually(
        lambda: all(cluster.scheduled_condition(name).get("reason") == "Unschedulable" for name in names),
        f"{names} ask for nodes",
    )
    consistently(lambda: not set(names) & set(cluster.bound()), f"none of {names} is bound", 1)


def members(name, count):
    return [f"{name}-{rank}" for rank in range(count)]


# All or nothing


@either_api
def test_a_group_starts_whole_or_not_at_all_and_every_member_asks_for_a_node(cluster, api):
    groups = installed(cluster, api)
    cluster.add_node("n1", "3")
    cluster.start()
    groups.submit("job", 4)
    ask_for_nodes(cluster, *members("job", 4))
    cluster.add_node("n2", "1")
    cluster.settles_at("job", 4)
    assert len(cluster.pods()) == 4
    assert [app["applicationID"] for app in cluster.apps()] == ["job"]


@either_api
def test_members_wait_for_their_group_and_for_each_other(cluster, api):
    groups = installed(cluster, api)
    cluster.add_node("n1", "8")
    cluster.start()
    groups.join("job", 0)
    is_skipped(cluster, "job-0", "PodGroup")
    groups.declare("job", 2)
    cluster.stays_pending("job-0", "pod-group", seconds=2)
    groups.join("job", 1)
    cluster.settles_at("job", 2)


def test_an_incomplete_group_is_told_so_and_asks_for_no_node(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "8")
    groups.submit("job", 2, spec={"minMember": 3})
    cluster.start()
    for name in members("job", 2):
        cluster.told(name, "FailedScheduling", "3")
    consistently(lambda: cluster.bound() == [], "it is not taken for a job that starts in stages", 7)
    assert [cluster.scheduled_condition(name) for name in members("job", 2)] == [{}, {}]


def test_a_group_that_its_quota_holds_back_asks_for_no_node(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "5")
    cluster.start(FOUR_CORES)
    cluster.submit_many("other", 2, "root.default")
    cluster.settles_at("other", 2)
    groups.submit("job", 4, "root.default")
    cluster.told("job-3", "FailedScheduling", "root.default")
    cluster.settles_at("job", 0)
    assert "Unschedulable" not in [cluster.scheduled_condition(name).get("reason") for name in members("job", 4)]
    for name in members("other", 2):
        cluster.finish(name)
    cluster.settles_at("job", 4)


@either_api
def test_two_groups_of_one_namespace_take_turns(cluster, api):
    groups = installed(cluster, api)
    cluster.add_node("n1", "4")
    for name in "ab":
        groups.declare(name, 3)
    for rank in range(3):
        for name in "ab":
            groups.join(name, rank)
    cluster.start()
    cluster.settles_at("", 3)
    first, second = "ab" if cluster.bound("a") else "ba"
    assert cluster.bound(second) == []
    for name in cluster.bound(first):
        cluster.finish(name)
    cluster.settles_at(second, 3)


@either_api
def test_members_beyond_the_minimum_are_placed_as_room_allows(cluster, api):
    groups = installed(cluster, api)
    cluster.add_node("n1", "3")
    cluster.start()
    groups.submit("job", 5, spec={"minMember": 2})
    cluster.settles_at("job", 3)


def kueue_member(cluster, group, rank, count):
    keys = {"labels": {KUEUE + "pod-group-name": group}, "annotations": {KUEUE + "pod-group-total-count": count}}
    cluster.submit(f"{group}-{rank}", **keys)


def test_kueues_two_keys_make_a_gang_of_plain_pods(cluster):
    cluster.add_node("n1", "2")
    cluster.start()
    for rank in range(3):
        kueue_member(cluster, "job", rank, "3")
    ask_for_nodes(cluster, *members("job", 3))
    cluster.add_node("n2", "1")
    cluster.settles_at("job", 3)


# A minimum that changes


@either_api
def test_a_lowered_minimum_lets_a_waiting_group_start(cluster, api):
    groups = installed(cluster, api)
    cluster.add_node("n1", "3")
    cluster.start()
    groups.submit("job", 4)
    ask_for_nodes(cluster, *members("job", 4))
    groups.change("job", minMember=2)
    cluster.settles_at("job", 3)


def test_a_raised_minimum_holds_a_waiting_group_back(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "1")
    cluster.start()
    groups.submit("job", 3, spec={"minMember": 2})
    ask_for_nodes(cluster, "job-0", "job-1")
    groups.change("job", minMember=3)
    cluster.settles_at("job", 0)
    cluster.add_node("n2", "1")
    cluster.settles_at("job", 0)
    cluster.add_node("n3", "1")
    cluster.settles_at("job", 3)


def test_a_running_group_grows_to_a_raised_minimum_in_one_step(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "3")
    cluster.start()
    groups.submit("job", 2)
    cluster.settles_at("job", 2)
    groups.change("job", minMember=4)
    cluster.settles_at("job", 2)
    for rank in (2, 3):
        groups.join("job", rank)
    ask_for_nodes(cluster, "job-2", "job-3")
    assert cluster.bound() == ["job-0", "job-1"]
    cluster.add_node("n2", "1")
    cluster.settles_at("job", 4)


# Leaders, whose minResources counts pods that they have yet to create


def submit_drivers(groups, *names):
    for name in names:
        groups.submit(name, 1, "root.default", spec={"minResources": {"cpu": "3"}})


@either_api
def test_drivers_do_not_fill_a_queue_and_leave_no_room_for_executors(cluster, api):
    groups = installed(cluster, api)
    cluster.add_node("n1", "16")
    waiting = set("abcd")
    submit_drivers(groups, *waiting)
    cluster.start(FOUR_CORES)
    for _ in range(2):
        cluster.settles_at("", 1)
        running = cluster.bound()[0][0]
        waiting.remove(running)
        for rank in (1, 2):
            groups.join(running, rank, "root.default")
        cluster.settles_at("", 3)
        assert cluster.bound() == members(running, 3)
        for name in reversed(members(running, 3)):
            cluster.finish(name)


def test_quota_is_held_for_executors_only_until_the_start_timeout(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "16")
    cluster.start(FOUR_CORES, {"alicorn.groupStartTimeout": "8s"})
    submit_drivers(groups, "first")
    cluster.node_of("first-0")
    submit_drivers(groups, "second")
    cluster.settles_at("second", 0)
    cluster.node_of("second-0", 30)
    assert cluster.bound() == ["first-0", "second-0"]


# Volcano's name, queue and status


def test_under_volcanos_name_a_group_without_pods_is_let_in_and_lands_in_its_queue(cluster):
    groups = installed(cluster, VOLCANO)
    cluster.add_node("n1", "4")
    cluster.start(queues("[{name: research}]", "placementrules: [{name: provided}]"), AS_VOLCANO)
    groups.declare("job", 2, queue="research")
    eventually(lambda: groups.phase("job") == "Inqueue", "it is let in")
    for rank in range(2):
        groups.join("job", rank, schedulerName="volcano")
    cluster.settles_at("job", 2)
    assert [app["queueName"] for app in cluster.apps()] == ["root.research"]
    eventually(lambda: groups.phase("job") == "Running", "it is said to run")
    cluster.finish("job-0")
    consistently(lambda: groups.phase("job") == "Running", "it runs while a member does", 2)
    cluster.finish("job-1")
    eventually(lambda: groups.phase("job") == "Completed", "it is said to have completed")


def test_the_queue_that_volcanos_crd_fills_in_asks_for_none(cluster):
    groups = installed(cluster, VOLCANO)
    cluster.add_node("n1", "4")
    rules = "placementrules: [{name: provided}, {name: fixed, value: root.research}]"
    cluster.start(queues("[{name: default}, {name: research}]", rules))
    groups.submit("job", 2)
    assert cluster.api.get(groups.path("job"))["spec"]["queue"] == "default"
    assert cluster.placed("job") == "root.research"


def test_unless_volcanos_name_is_served_its_pods_and_statuses_are_left_alone(cluster):
    groups = installed(cluster, VOLCANO)
    cluster.add_node("n1", "8")
    cluster.start()
    declared = [groups.declare(name, 2) for name in ("empty", "theirs", "ours")]
    for rank in range(2):
        groups.join("theirs", rank, schedulerName="volcano")
        groups.join("ours", rank)
    cluster.settles_at("ours", 2)
    assert cluster.bound("theirs") == []
    assert [cluster.api.get(groups.path(group["metadata"]["name"])) for group in declared] == declared


# Topology


def test_a_required_level_takes_the_tightest_domain_or_waits(cluster):
    groups = installed(cluster)
    add_racks(cluster, a=4, b=2, c=3)
    cluster.start()
    groups.submit("three", 3, annotations=within("rack"))
    cluster.settles_at("three", 3)
    assert groups.racks("three") == "ccc"
    groups.submit("five", 5, annotations=within("rack"))
    cluster.told("five-0", "FailedScheduling", "rack")
    cluster.settles_at("five", 0)


def test_a_preferred_level_widens_step_by_step_and_keeps_ranks_together(cluster):
    groups = installed(cluster)
    add_racks(cluster, a=1, b=3, c=2, d=3)
    cluster.start(queues("[{name: default}]"), LEVELS)
    groups.submit("job", 5, annotations=within("rack", "preferred"))
    cluster.settles_at("job", 5)
    assert groups.racks("job") in ("dddcc", "ccddd")


@pytest.mark.parametrize("tier", [{"highestTierAllowed": 1}, {"highestTierName": "rack"}], ids=["number", "name"])
def test_volcanos_hard_tier_is_a_required_level(cluster, tier):
    groups = installed(cluster, VOLCANO)
    add_racks(cluster, a=2, b=2, c=3)
    cluster.start(queues("[{name: default}]"), LEVELS)
    groups.submit("three", 3, spec={"networkTopology": tier})
    cluster.settles_at("three", 3)
    assert groups.racks("three") == "ccc"
    groups.submit("four", 4, spec={"networkTopology": tier})
    cluster.told("four-0", "FailedScheduling", "rack")
    cluster.settles_at("four", 0)


@pytest.mark.parametrize("topology", [{"highestTierAllowed": 2}, {"mode": "soft"}], ids=["second-tier", "soft"])
def test_volcanos_wider_tier_or_soft_mode_spans_the_racks_of_one_block(cluster, topology):
    groups = installed(cluster, VOLCANO)
    add_racks(cluster, a=3, c=2, d=2)
    cluster.start(queues("[{name: default}]"), LEVELS)
    groups.submit("job", 4, spec={"networkTopology": topology})
    cluster.settles_at("job", 4)
    assert groups.racks("job") in ("ccdd", "ddcc")


# Preemption


def test_preemption_takes_surplus_members_and_then_a_whole_gang(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "4")
    cluster.start(owed(4))
    groups.submit("guest", 4, "root.guest", spec={"minMember": 3})
    cluster.settles_at("guest", 4)
    cluster.submit("first", "first", "root.owner")
    cluster.node_of("first")
    cluster.settles_at("guest", 3)
    cluster.submit("second", "second", "root.owner")
    cluster.node_of("second")
    cluster.settles_at("guest", 0)


def test_a_gang_preempts_in_one_domain_and_where_that_costs_least(cluster):
    groups = installed(cluster)
    add_racks(cluster, a=3, b=3)
    cluster.start(owed(3))
    for rack, count in (("a", 2), ("b", 1)):
        cluster.submit_many(f"guest-{rack}", count, "root.guest", nodeSelector={"rack": rack})
    cluster.settles_at("guest", 3)
    groups.submit("job", 3, "root.owner", annotations=within("rack"))
    cluster.settles_at("job", 3)
    assert cluster.bound("guest") == ["guest-a-0", "guest-a-1"]


# CRDs that come and go, and groups that are declared wrongly


@either_api
def test_a_crd_is_found_after_the_start_and_again_after_it_was_removed(cluster, api):
    groups = Groups(cluster, api)
    remove_crd(cluster.plane, api)
    cluster.add_node("n1", "8")
    cluster.start()
    for name in ("first", "second"):
        for rank in range(2):
            groups.join(name, rank)
        is_skipped(cluster, f"{name}-0", "PodGroup")
        cluster.submit(f"plain-{name}", "plain")
        cluster.node_of(f"plain-{name}")
        assert cluster.bound(name) == []
        install_crd(cluster.plane, api)
        groups.declare(name, 2)
        cluster.settles_at(name, 2, PROBE_SECONDS)
        remove_crd(cluster.plane, api)
    assert len(cluster.bound()) == 6


@pytest.fixture
def unchecked(cluster):
    """Groups of a CRD without a schema, which lets through what the chart's would refuse."""
    remove_crd(cluster.plane, VOLCANO)
    cluster.define(*VOLCANO.split("/"), "PodGroup")
    yield Groups(cluster, VOLCANO)
    remove_crd(cluster.plane, VOLCANO)


def test_a_malformed_group_says_why_harms_no_other_and_runs_once_corrected(cluster, unchecked):
    faults = {
        "text": ("minMember", "many"),
        "negative": ("minMember", -1),
        "huge": ("minMember", 2**40),
        "quantity": ("minResources", {"cpu": "lots"}),
        "list": ("minResources", ["cpu"]),
        "mode": ("networkTopology", {"mode": "firm", "highestTierAllowed": 1}),
    }
    add_racks(cluster, a=8)
    for name, (field, value) in faults.items():
        unchecked.submit(name, 1, spec={field: value})
    cluster.api.create(objects.named("PodGroup", "unused", VOLCANO, cluster.namespace, spec="nothing"))
    cluster.start(queues("[{name: default}]"), LEVELS)
    unchecked.submit("sound", 2)
    for name, (field, _) in faults.items():
        is_skipped(cluster, f"{name}-0", field)
    cluster.settles_at("sound", 2)
    assert cluster.bound() == members("sound", 2)

    for name in faults:
        unchecked.change(name, minMember=1, minResources=None, networkTopology=None)
    cluster.settles_at("", 2 + len(faults))


@pytest.mark.parametrize("count", ["three", "0"])
def test_a_malformed_kueue_count_says_why_and_harms_no_other(cluster, count):
    cluster.add_node("n1", "4")
    cluster.start()
    kueue_member(cluster, "odd", 0, count)
    kueue_member(cluster, "sound", 0, "1")
    is_skipped(cluster, "odd-0", "pod-group-total-count")
    cluster.settles_at("", 1)
    assert cluster.bound() == ["sound-0"]


def test_a_group_of_another_namespace_does_not_count(cluster):
    groups = installed(cluster)
    cluster.add_node("n1", "4")
    cluster.api.create(objects.pod_group(COSCHEDULING, "default", "job", 1))
    try:
        cluster.start()
        groups.join("job", 0)
        is_skipped(cluster, "job-0", "PodGroup")
        cluster.settles_at("job", 0)
    finally:
        cluster.api.delete(f"/apis/{COSCHEDULING}/namespaces/default/podgroups/job")
