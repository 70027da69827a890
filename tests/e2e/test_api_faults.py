"""Whatever goes wrong between the scheduler and the API server, the cluster ends up sound, and with no restart."""

import contextlib
import itertools
import json
import random
import threading
from collections import Counter

import pytest

from kit.cluster import PARTITION, queues
from kit.fault_proxy import FaultProxy, cut, hang, lose_reply, refuse
from kit.objects import YK, gang, member
from kit.process import consistently, eventually
from kit.requests import requests_of
from kit.tunnel import Tunnels
from operating import Operator

pytestmark = pytest.mark.beyond

PATIENCE = 90  # Back-offs double, and the machine may be busy.
BIND, CREATE, DELETE, MARK = WRITES = ("create pods/binding", "create pods", "delete pods", "patch pods/status")
MEMBERS = {"driver": (1, "1"), "executor": (2, "1")}
# An application's name is also its queue's, and starts its pods' names.
QUOTAS = {"capped": 2000, "gang": 3000}


def queue_file(quotas):
    limited = "".join(
        f"{{name: {name}, resources: {{max: {{vcore: {most}m}}}}, properties: {{preemption.policy: disabled}}}}, "
        for name, most in quotas.items()
    )
    others = "{name: greedy}, {name: owed, resources: {guaranteed: {vcore: 2}}}"
    return queues(f"[{limited}{others}]", root="submitacl: '*', properties: {preemption.delay: 1s}")


def queue_of(pod):
    return pod["metadata"].get("labels", {}).get(YK + "app-id")


def node_of(pod):
    return pod["spec"].get("nodeName")


def millicores(pod):
    return requests_of(pod)["cpu"]


def usage(pods, key):
    used = Counter()
    for pod in filter(node_of, pods):
        used[key(pod)] += millicores(pod)
    return used


class Scene:
    """Two nodes of four cores, and a witness who sees each change of a pod straight from the API server."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.quotas = QUOTAS
        self.overruns = []
        self.witnessed = {}
        cluster.add_node("n1", "4")
        cluster.add_node("n2", "4")
        threading.Thread(target=self.witness, daemon=True).start()

    def witness(self):
        path = f"/api/v1/namespaces/{self.cluster.namespace}/pods"
        with contextlib.suppress(OSError):  # verify() notices
            for line in self.cluster.api.watch(f"{path}?watch=1&resourceVersion=0&timeoutSeconds=290"):
                event = json.loads(line)
                uid = event["object"]["metadata"]["uid"]
                pods = {**self.witnessed, uid: event["object"]}
                if event["type"] == "DELETED":
                    del pods[uid]
                used = usage(pods.values(), queue_of)
                self.overruns += [(queue, used[queue]) for queue, most in self.quotas.items() if used[queue] > most]
                self.witnessed = pods

    def start(self, kubeconfig):
        self.cluster.start(queue_file(self.quotas), {"health.checkInterval": "500ms"}, f"--kubeconfig {kubeconfig}")
        self.kubeconfig, self.scheduler = kubeconfig, self.cluster.schedulers[-1]

    def start_again(self):
        self.start(self.kubeconfig)

    def submit(self, queue, count):
        self.cluster.submit_many(queue, count, f"root.{queue}")

    def submit_gang(self):
        self.cluster.submit("gang-driver", "gang", "root.gang", annotations=gang("driver", MEMBERS))
        for n in range(2):
            self.cluster.submit(f"gang-executor-{n}", "gang", "root.gang", annotations=member("executor"))

    def await_bound(self, prefix, count, seconds=PATIENCE):
        eventually(lambda: len(self.cluster.bound(prefix)) == count, f"{count} of {prefix}* are bound", seconds, 0.25)

    def play(self, meanwhile=lambda: None):
        """Needs every kind of write, and leaves pods waiting for a quota and for room, ready to take any slack."""
        self.submit("capped", 3)
        self.submit_gang()
        meanwhile()
        self.await_bound("capped", 2)
        self.await_bound("gang", 3)
        self.submit("greedy", 4)
        meanwhile()
        self.await_bound("greedy", 3)
        self.submit("owed", 2)
        meanwhile()
        self.await_bound("owed", 2)
        assert len(self.cluster.pods("greedy")) == 2, "there were two victims, and no more"

    def faults(self):
        """What is wrong at this moment."""
        cluster, pods = self.cluster, self.cluster.pods()
        by_node, by_queue = usage(pods, node_of), usage(pods, queue_of)
        nodes = [node["metadata"]["name"] for node in cluster.api.items("/api/v1/nodes")]
        room = max(cluster.kubelet.capacity[node]["cpu"] - by_node[node] for node in nodes)
        for pod in pods:
            name, queue = pod["metadata"]["name"], queue_of(pod)
            if name.startswith("tg-"):
                yield f"the placeholder {name} is left over"
            elif not node_of(pod) and millicores(pod) <= min(room, self.quotas.get(queue, 10**9) - by_queue[queue]):
                yield f"{name} fits, but waits"
        counted = {
            node["nodeID"]: sum(node.get(part, {}).get("vcore", 0) for part in ("allocated", "occupied"))
            for node in cluster.rest(f"{PARTITION}/nodes")
        }
        if counted != {node: by_node[node] for node in nodes}:
            yield f"the scheduler counts {counted} on the nodes, which hold {by_node}"
        waiting = cluster.queue("root").get("pendingResource", {}).get("pods", 0)
        if waiting != sum(not node_of(pod) for pod in pods):
            yield f"the scheduler counts {waiting} waiting pods"
        if usage(self.witnessed.values(), queue_of) != by_queue:
            yield "the witness is behind"
        if not (health := cluster.rest("/ws/v1/scheduler/healthcheck") or {}).get("Healthy"):
            yield f"the health check says {health}"

    def verify(self):
        """The check with which every test ends."""
        with contextlib.suppress(AssertionError):  # The next lines say more.
            eventually(lambda: not any(self.faults()), "the cluster is sound", PATIENCE, 0.25)
        assert list(self.faults()) == []
        consistently(lambda: not any(self.faults()), "the cluster stays sound", 1)
        self.cluster.kubelet.verify()
        assert self.overruns == []
        assert self.cluster.schedulers == [self.scheduler]
        self.scheduler.assert_alive()


@pytest.fixture
def proxy(plane):
    with FaultProxy(plane) as started:
        yield started


@pytest.fixture
def scene(cluster, proxy):
    """Its scheduler goes through the proxy, and is watching."""
    made = Scene(cluster)
    made.start(proxy.kubeconfig(cluster.kubeconfig))
    await_watches(proxy)
    return made


def await_watches(proxy):
    eventually(lambda: all(map(proxy.watches, ("pods", "nodes", "configmaps"))), "the scheduler watches", PATIENCE)


def is_decision(request):
    """As opposed to a write that only informs: an event, or a waiting pod's condition."""
    return request.action in WRITES and (request.action != MARK or b"DisruptionTarget" in request.body)


def inject_into_each_write(proxy, fault, times):
    return [proxy.inject(fault, action, times, is_decision) for action in WRITES]


def await_strike(rule, times=1):
    eventually(lambda: len(rule.struck) >= times, f"{times} of '{rule.action}' are struck", PATIENCE)


# Writes


@pytest.mark.parametrize(
    "fault",
    [refuse(500), refuse(503, page="<h1>No upstream</h1>"), refuse(404, page="404 page not found"), cut],
    ids=["500", "gateway-503", "gateway-404", "cut"],
)
def test_a_write_that_fails_is_made_again(scene, proxy, fault):
    rules = inject_into_each_write(proxy, fault, 2)
    scene.play()
    assert [len(rule.struck) for rule in rules] == [2] * 4
    scene.verify()


def test_retry_after_is_honoured(scene, proxy):
    rules = inject_into_each_write(proxy, refuse(429, retry_after=2), 1)
    scene.play()
    for (refused,) in (rule.struck for rule in rules):
        later = [
            request
            for request in proxy.seen(refused.action)
            if request.arrived > refused.arrived and request.target == refused.target and is_decision(request)
        ]
        # A gang's placeholders share their path, and two of them may have been sent before the refusal came.
        again = later[-1 if refused.action == CREATE else 0]
        assert again.arrived >= refused.arrived + 2, refused.action
    scene.verify()


@pytest.mark.parametrize("code", [None, 504], ids=["cut", "504"])
def test_a_write_lands_and_its_reply_is_lost(scene, proxy, code):
    rules = inject_into_each_write(proxy, lose_reply(code), 2)
    scene.play()
    assert all(rule.struck[0].status in (200, 201) for rule in rules)
    scene.verify()


def test_a_write_that_is_never_answered_holds_up_no_other_and_is_made_again(scene, proxy):
    unanswered = proxy.inject(hang, BIND, 1)
    scene.submit("capped", 3)
    await_strike(unanswered)
    scene.submit("greedy", 7)
    scene.await_bound("greedy", 6)
    scene.await_bound("capped", 2)
    assert unanswered.struck[0].name in scene.cluster.bound()
    scene.verify()


def test_a_bind_whose_reply_is_lost_keeps_its_room_while_the_watch_is_silent(scene, proxy):
    cluster = scene.cluster
    cluster.api.patch("/api/v1/nodes/n1", {"spec": {"unschedulable": True}})
    cluster.api.patch("/api/v1/nodes/n2", {"spec": {"unschedulable": True}})
    eventually(lambda: not cluster.rest(f"{PARTITION}/node/n2")["schedulable"], "the cordons are seen")
    scene.submit("capped", 4)
    scene.submit("greedy", 8)
    cluster.await_pending("root", 12)
    lost = proxy.inject(lose_reply(), BIND, 8)
    with proxy.stalled("pods"):
        for node in ("n1", "n2"):
            cluster.api.patch(f"/api/v1/nodes/{node}", {"spec": {"unschedulable": False}})
        await_strike(lost, 8)
        eventually(lambda: any(bind.status == 409 for bind in proxy.seen(BIND)), "a bind is sent again", PATIENCE)
    assert len({bind.name for bind in proxy.seen(BIND)}) == 8
    scene.verify()


def test_a_bind_that_may_yet_land_keeps_its_room_even_if_the_next_is_refused(scene, proxy):
    late = proxy.inject(cut, BIND, 1)
    scene.cluster.submit("capped-late", "capped", "root.capped", cpu="2")
    await_strike(late)
    forbidden = proxy.inject(refuse(403), BIND, when=lambda bind: bind.name == "capped-late")
    scene.submit("capped", 2)
    scene.submit("greedy", 8)
    await_strike(forbidden, 2)
    scene.await_bound("greedy", 6)
    assert proxy.forward(late.struck[0]).status == 201
    scene.verify()


def test_writes_that_land_after_their_time_do_no_harm(scene, proxy):
    cluster = scene.cluster
    binds, creations, deletions, marks = inject_into_each_write(proxy, cut, 2)
    scene.play()
    # The victims' names are taken again, as a StatefulSet's would be.
    names = {mark.name for mark in marks.struck} - {pod["metadata"]["name"] for pod in cluster.pods()}
    for name in names:
        cluster.submit(name, "greedy", "root.greedy")
    victims = [deletion for deletion in proxy.seen(DELETE) if deletion.name in names]
    assert victims
    assert [proxy.forward(creation).status for creation in creations.struck] == [201, 201]
    for request in binds.struck + deletions.struck + marks.struck + victims:
        assert proxy.forward(request).status in (404, 409, 422), request.action
    scene.verify()


def test_a_placeholder_that_lands_after_its_application_has_gone_is_deleted(scene, proxy):
    late = proxy.inject(cut, CREATE)
    scene.submit_gang()
    await_strike(late)
    for pod in scene.cluster.pods("gang"):
        scene.cluster.delete(pod["metadata"]["name"])
    eventually(lambda: not scene.cluster.app("gang").get("requests"), "the application has no pods")
    assert proxy.forward(late.struck[0]).status == 201
    scene.verify()


def test_placeholders_made_twice_behind_a_silent_watch_are_thinned_out(scene, proxy):
    held = proxy.inject(refuse(500), CREATE)
    scene.submit_gang()
    scene.cluster.await_pending("root.gang", 3)
    with proxy.stalled("pods"):
        proxy.inject(lose_reply(), CREATE, 1)
        held.lift()
        eventually(lambda: len(scene.cluster.pods("tg-")) == 4, "there is one too many", PATIENCE)
    scene.await_bound("gang", 3)
    scene.verify()


# Lists and watches


@pytest.mark.parametrize(("fault", "pause"), [(refuse(429, retry_after=2), 2), (refuse(503), 0)], ids=["429", "503"])
def test_lists_and_watches_that_are_refused_are_asked_for_again(cluster, proxy, fault, pause):
    rules = [proxy.inject(fault, f"{verb} {kind}", 1) for verb in ("list", "watch") for kind in ("pods", "nodes")]
    scene = Scene(cluster)
    scene.submit("capped", 3)
    scene.start(proxy.kubeconfig(cluster.kubeconfig))
    await_watches(proxy)
    scene.submit("greedy", 7)
    for rule in rules:
        refused, again = proxy.seen(rule.action)
        assert again.arrived >= refused.arrived + pause
    scene.verify()


@pytest.mark.parametrize("ending", ["cut", "cut-mid-line"])
def test_a_watch_that_is_cut_resumes_where_it_was(scene, proxy, ending):
    ended = []

    def cut_the_watch():
        await_watches(proxy)
        ended.extend(proxy.end_watches("pods", ending))
        scene.cluster.api.patch(scene.cluster.pod_path("capped-0"), {"metadata": {"labels": {"cuts": str(len(ended))}}})
        eventually(lambda: ended[-1].ended, "the watch is cut")

    scene.play(cut_the_watch)
    await_watches(proxy)
    assert len(proxy.seen("watch pods")) == 4
    assert len(proxy.seen("list pods")) == 1
    scene.verify()


def expire_watches(proxy, resource, how):
    if how == "status":
        for watch in proxy.watches(resource):
            proxy.inject(refuse(410), f"watch {watch.resource}", 1)
    return proxy.end_watches(resource, "cut" if how == "status" else "expired")


@pytest.mark.parametrize("how", ["status", "event"])
def test_what_an_expired_watch_missed_is_found_by_a_new_list(scene, proxy, how):
    cluster = scene.cluster
    cluster.add_node("doomed", "100m")
    scene.submit("capped", 5)
    scene.submit("greedy", 6)
    scene.await_bound("", 8)
    with proxy.stalled("*"):
        deleted, replaced, *_ = cluster.bound("greedy")
        cluster.delete(deleted)
        cluster.delete(replaced)
        cluster.submit(replaced, "greedy", "root.greedy")
        cluster.api.delete("/api/v1/nodes/doomed")
        cluster.add_node("n3", "3")
        cluster.submit("foreign", nodeName="n3", schedulerName="other")
        scene.quotas = {**QUOTAS, "capped": 4000}
        cluster.configure(queue_file(scene.quotas))
        assert cluster.rest(f"{PARTITION}/node/doomed"), "the scheduler has heard nothing"
        # Pods first: no scheduler could allow for a foreign pod while its watch of pods merely seems quiet.
        expire_watches(proxy, "pods", how)
        eventually(lambda: len(proxy.seen("list pods")) == 2, "the pods are listed again")
        for resource in ("nodes", "configmaps"):
            expire_watches(proxy, resource, how)
    scene.await_bound("capped", 4)
    assert len(proxy.seen("list nodes")) == 2
    scene.verify()


def shorten_pages(proxy):
    def forward_for_one_pod(proxy, request):
        request.target = request.target.replace("limit=500", "limit=1")
        return proxy.forward(request)

    proxy.inject(forward_for_one_pod, "list pods")


def test_a_long_list_ends_though_every_page_is_refused_once(scene, proxy):
    """Were the pauses to add up, a large cluster's list would expire before its end, each time."""
    scene.submit("greedy", 12)
    scene.await_bound("greedy", 8)
    turns = itertools.cycle([True, False])
    refused = proxy.inject(refuse(503), "list pods", when=lambda _: next(turns))
    shorten_pages(proxy)
    with proxy.stalled("pods"):
        scene.cluster.delete(scene.cluster.bound()[0])
        scene.submit("capped", 2)
        expire_watches(proxy, "pods", "event")
    scene.await_bound("", 8)
    assert len(refused.struck) >= 13
    scene.verify()


def test_watches_that_keep_expiring_cause_ever_rarer_lists(scene, proxy):
    expired = proxy.inject(refuse(410), "watch pods", 4)
    proxy.end_watches("pods", "cut")
    await_strike(expired, 4)
    scene.submit("capped", 3)
    scene.await_bound("capped", 2)
    assert proxy.seen("list pods")[4].arrived >= expired.struck[3].arrived + 2
    scene.verify()


def test_a_list_whose_pages_always_expire_is_read_whole_and_infers_no_deletion(scene, proxy):
    scene.submit("capped", 3)
    scene.submit("greedy", 7)
    scene.await_bound("", 8)
    expired = proxy.inject(refuse(410), "list pods", when=lambda page: "continue" in page.query)
    shorten_pages(proxy)
    expire_watches(proxy, "pods", "event")
    await_strike(expired)
    await_watches(proxy)
    paging = [page.query.keys() & {"limit", "continue"} for page in proxy.seen("list pods")[1:]]
    assert paging == [{"limit"}, {"limit", "continue"}, set()]
    assert len(proxy.seen(BIND)) == 8
    scene.verify()


def test_a_list_that_cannot_be_had_whole_is_read_in_pages_again(scene, proxy):
    scene.submit("greedy", 8)
    scene.await_bound("greedy", 8)
    proxy.inject(refuse(410), "list pods", 1, lambda page: "continue" in page.query)
    too_slow = proxy.inject(refuse(504), "list pods", when=lambda page: "limit" not in page.query)
    shorten_pages(proxy)
    expire_watches(proxy, "pods", "event")
    await_strike(too_slow)
    await_watches(proxy)
    assert "continue" in proxy.seen("list pods")[-1].query
    scene.verify()


def test_a_pod_that_only_a_broken_whole_list_has_shown_is_forgotten(scene, proxy):
    scene.submit("greedy", 9)
    scene.await_bound("greedy", 8)

    def delete_a_pod_and_cut(proxy, request):
        reply = proxy.forward(request)
        scene.cluster.delete(scene.cluster.bound()[0])
        reply.may_end = lambda: False
        return reply

    proxy.inject(refuse(410), "list pods", when=lambda page: "continue" in page.query)
    broken = proxy.inject(delete_a_pod_and_cut, "list pods", 1, lambda page: "limit" not in page.query)
    shorten_pages(proxy)
    expire_watches(proxy, "pods", "event")
    await_strike(broken)
    await_watches(proxy)
    scene.await_bound("greedy", 8)
    scene.verify()


@pytest.mark.parametrize(
    "damage", [lambda body: body[: len(body) // 2], lambda body: body[:10] + bytes(10) + body[20:]], ids=["half", "bad"]
)
def test_large_pages_come_compressed_and_a_damaged_one_infers_no_deletion(scene, proxy, damage):
    # The API server compresses only an answer of more than 128 KiB.
    scene.cluster.submit("capped-large", "capped", "root.capped", annotations={"padding": "x" * 200_000})
    scene.await_bound("capped", 1)
    scene.submit("greedy", 8)
    scene.await_bound("greedy", 7)
    encodings = []

    def damage_the_first(proxy, request):
        reply = proxy.forward(request)
        if not encodings:
            reply.body = damage(reply.body)
        encodings.append(reply.headers.get("Content-Encoding"))
        return reply

    proxy.inject(damage_the_first, "list pods")
    expire_watches(proxy, "pods", "event")
    eventually(lambda: len(encodings) == 2, "the page is asked for again", PATIENCE)
    await_watches(proxy)
    scene.verify()
    assert encodings == ["gzip", "gzip"]
    assert len(proxy.seen(BIND)) == 8


@pytest.mark.parametrize("first_page_ends", [True, False], ids=["late", "cut"])
def test_the_next_page_is_read_ahead_and_used_only_if_it_follows(scene, proxy, first_page_ends):
    scene.submit("greedy", 8)
    scene.await_bound("greedy", 8)
    earlier = len(proxy.seen("list pods"))
    release = threading.Event()

    def hold_the_end(proxy, request):
        request.target = request.target.replace("limit=500", "limit=3")
        reply = proxy.forward(request)
        reply.may_end = lambda: release.wait(PATIENCE) and first_page_ends
        return reply

    def tokens():
        return [page.query.get("continue") for page in proxy.seen("list pods")[earlier:] if page.status == 200]

    proxy.inject(hold_the_end, "list pods", 1)
    shorten_pages(proxy)
    expire_watches(proxy, "pods", "event")
    eventually(lambda: len(tokens()) == 2, "the second page to be answered before the first has ended", PATIENCE)
    consistently(lambda: len(tokens()) == 2, "no more than one page is read ahead")
    scene.cluster.delete(scene.cluster.bound()[-1])
    scene.submit("capped", 2)
    release.set()
    scene.await_bound("capped", 1)
    # A new list has new tokens. It has seven old pods and two new ones, each on a page of its own.
    assert len(tokens()) == (1 + 5 if first_page_ends else 2 + 9)
    assert max(Counter(filter(None, tokens())).values()) == 1
    scene.verify()


# Whole connections


@pytest.fixture
def tunnels(plane):
    with Tunnels(plane.port) as started:
        yield started


@pytest.fixture
def tunnelled(cluster, tunnels, tmp_path):
    """A scene whose scheduler speaks HTTP/2 to the API server, as in a real cluster."""
    made = Scene(cluster)
    made.start(Operator(cluster, tmp_path).kubeconfig(proxy_url=tunnels.url))
    return made


def test_every_connection_is_cut_again_and_again(tunnelled, tunnels):
    tunnelled.play(tunnels.cut)
    log = tunnelled.scheduler.log.read_text()
    assert "Could not watch pods" in log
    assert "Listing pods again" not in log
    tunnelled.verify()


def test_connections_that_fall_silent_for_good_are_replaced(tunnelled, tunnels):
    """This waits out the 90 s for which a watch may be quiet."""
    tunnelled.submit("capped", 3)
    tunnelled.await_bound("capped", 2)
    tunnels.silence()
    assert len(tunnels.silenced) > 1, "watches and writes have separate connections"
    tunnelled.cluster.delete(tunnelled.cluster.bound("capped")[0])
    tunnelled.submit_gang()
    consistently(lambda: not tunnelled.cluster.app("gang"), "the scheduler hears nothing", 2)
    eventually(lambda: tunnelled.cluster.app("gang"), "the watch is replaced", 90 + PATIENCE, 1)
    tunnelled.await_bound("gang", 3)
    tunnelled.verify()


# Credentials and crashes


def test_a_rotated_token_is_taken_up_by_writes_and_watches(cluster, proxy, tmp_path):
    operator, scene = Operator(cluster, tmp_path), Scene(cluster)
    old, new = operator.account("old"), operator.account("new")
    operator.write("token", old + "\n")
    scene.start(proxy.kubeconfig(operator.kubeconfig({"tokenFile": "token"})))
    await_watches(proxy)
    operator.revoke("old", old)
    scene.submit("capped", 3)
    eventually(lambda: any(bind.status == 401 for bind in proxy.seen(BIND)), "the API server refuses the old token")
    proxy.end_watches("pods", "cut")
    eventually(lambda: proxy.seen("watch pods")[-1].status == 401, "and a watch with it")
    operator.write("token", new + "\n")
    scene.submit_gang()
    scene.await_bound("gang", 3)
    assert proxy.seen("watch pods")[-1].headers["Authorization"] == f"Bearer {new}"
    scene.verify()


@pytest.mark.parametrize(
    ("action", "prefix"),
    [(CREATE, ""), (BIND, "tg-"), (DELETE, "tg-"), (BIND, "gang-")],
    ids=["creating", "binding-placeholders", "deleting-placeholders", "binding-members"],
)
def test_kill_9_in_the_middle_of_a_gang(scene, proxy, action, prefix):
    """Of the three writes of that step, one has landed, one lands after the restart, and one never does."""
    held = proxy.inject(hang, action, when=lambda request: request.name.startswith(prefix))
    scene.submit_gang()
    await_strike(held, 3)
    assert proxy.forward(held.struck[0]).status in (200, 201)
    scene.cluster.kill()
    held.lift()
    scene.submit("capped", 3)
    scene.start_again()
    scene.await_bound("gang", 3)
    proxy.forward(held.struck[1])
    scene.submit("greedy", 4)
    scene.verify()


@pytest.mark.parametrize("seed", [1])
def test_a_mix_of_all_faults(scene, proxy, seed):
    chance = random.Random(seed)
    faults = [refuse(429, retry_after=1), refuse(401), refuse(500), lose_reply(), lose_reply(504), cut]
    deck = [*faults, *[FaultProxy.forward] * 9]
    chance.shuffle(deck)
    cards, dealt, late = itertools.cycle(deck), [], []

    def deal(proxy, request):
        dealt.append(fault := next(cards))
        if fault is cut:
            late.append(request)
        return fault(proxy, request)

    def land_late_writes():
        while late:
            proxy.forward(late.pop())

    def crash():
        await_strike(rule, chance.randint(3, 9))
        scene.cluster.kill()
        land_late_writes()
        proxy.end_watches("*", "cut")
        scene.start_again()

    def stall_then(end):
        await_watches(proxy)
        with proxy.stalled("pods"):
            land_late_writes()
            assert end()

    def upset_the_watches():
        upsets = [
            lambda: proxy.end_watches("pods", chance.choice(["cut", "cut-mid-line"])),
            lambda: expire_watches(proxy, chance.choice(["pods", "*"]), chance.choice(["status", "event"])),
        ]
        for upset in chance.sample(upsets, 2):
            stall_then(upset)

    rule = proxy.inject(deal, when=is_decision)
    stages = iter([crash, upset_the_watches, upset_the_watches])
    scene.play(lambda: next(stages)())
    land_late_writes()
    assert set(dealt) == set(deck)
    scene.verify()
