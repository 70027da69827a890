"""With the default settings, what one tenant may submit costs another tenant nothing."""

import contextlib
import json
import socket
import time

import pytest

from kit import objects
from kit.cluster import queues
from kit.objects import YK, gang, named, user
from kit.process import eventually

BY_NAMESPACE = "placementrules: [{name: tag, value: namespace, create: true}]"


@pytest.fixture
def neighbour(cluster):
    """Submits a pod in a second namespace, and returns a function that gives the pod as it is now."""
    namespace = f"{cluster.namespace}-neighbour"
    cluster.api.create(named("Namespace", namespace))

    def submit(name, *args, **fields):
        cluster.api.create(objects.pod(namespace, name, *args, **fields))
        return lambda: cluster.api.get(f"/api/v1/namespaces/{namespace}/pods/{name}")

    submit.namespace = namespace
    return submit


def test_an_application_id_does_not_open_another_namespaces_queue(cluster, neighbour):
    cluster.add_node("n1", "16")
    cluster.start(queues(f"[{{name: {cluster.namespace}, resources: {{max: {{vcore: 1}}}}}}]", BY_NAMESPACE))
    theirs = neighbour("work", "job")
    eventually(lambda: theirs()["spec"].get("nodeName"), "the neighbour's pod is bound")
    cluster.submit("large", "job", cpu="8")
    cluster.submit("small", "job")
    cluster.node_of("small")
    cluster.stays_pending("large", "queue-quota")
    assert cluster.queue(f"root.{cluster.namespace}")["allocatedResource"]["vcore"] == 1000


def test_taking_a_namespaces_generated_id_first_does_not_hold_its_pods(cluster, neighbour):
    cluster.add_node("n1", "4")
    cluster.start()
    neighbour("first", f"yunikorn-{cluster.namespace}-autogen", annotations=gang("all", {"all": (1, "64")}))
    time.sleep(2)
    cluster.submit("plain")
    cluster.node_of("plain", 10)


def test_pods_that_name_no_application_keep_their_own_user_and_queue(cluster):
    cluster.add_node("n1", "8")
    cluster.start(queues("[{name: a}, {name: b}]", "placementrules: [{name: provided}]"))
    for queue, name in (("a", "ann"), ("b", "raj")):
        cluster.submit(name, queue=f"root.{queue}", annotations=user(name))
        cluster.node_of(name)
    assert sorted((app["user"], app["queueName"]) for app in cluster.apps()) == [("ann", "root.a"), ("raj", "root.b")]


def test_a_pod_that_binds_itself_opens_no_way_round_the_acls(cluster):
    cluster.add_node("n1", "8")
    cluster.start(queues("[{name: closed}]", "placementrules: [{name: provided}]", root="submitacl: ann"))
    cluster.submit("wedge", "job", "root.closed", cpu="1m", nodeName="n1", annotations=user("raj"))
    time.sleep(2)
    cluster.submit("large", "job", "root.closed", cpu="6", annotations=user("raj"))
    cluster.stays_pending("large", "rejected")
    assert cluster.bound() == ["wedge"]


def test_a_tenants_daemonset_pod_evicts_no_equal(cluster, neighbour):
    cluster.add_node("n1", "2")
    cluster.start()
    theirs = neighbour("work", cpu="2")
    eventually(lambda: theirs()["spec"].get("nodeName"), "the neighbour's pod is bound")
    cluster.submit("agent", owner="DaemonSet", affinity=objects.on_node("n1"))
    cluster.stays_pending("agent", "nodes", seconds=4)
    assert "deletionTimestamp" not in theirs()["metadata"]


def test_binds_that_hang_in_one_namespace_delay_no_other(cluster, neighbour):
    cluster.add_node("n1", "1000", extra={"pods": "1000"})
    with socket.create_server(("127.0.0.1", 0), backlog=1000) as silent, contextlib.ExitStack() as undo:
        hook = objects.dead_webhook("silent", "pods/binding", "CREATE", silent.getsockname()[1])
        hook["webhooks"][0] |= {
            "timeoutSeconds": 30,
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": neighbour.namespace}},
        }
        cluster.api.create(hook)
        undo.callback(
            cluster.api.delete, "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/silent"
        )
        for n in range(300):
            neighbour(f"stuck-{n}", cpu="10m")
        cluster.start()
        time.sleep(2)
        cluster.submit("ours")
        cluster.node_of("ours", 4)


def test_a_pod_with_thousands_of_resource_names_is_refused_and_counts_nowhere(cluster):
    cluster.add_node("n1")
    cluster.start()
    cluster.submit("odd", "odd", extra={f"example.test/r{n}": "1" for n in range(5000)})
    cluster.submit("plain", "plain")
    cluster.node_of("plain")
    eventually(lambda: cluster.scheduled_condition("odd").get("reason") == "SchedulingSkipped", "it is told why")
    assert "example.test/r" not in json.dumps(cluster.queue("root"))


def test_probes_answer_while_idle_connections_fill_the_port(cluster):
    cluster.start()
    with contextlib.ExitStack() as idle:
        for _ in range(600):
            idle.enter_context(socket.create_connection(("127.0.0.1", cluster.port)))
        assert cluster.http("/healthz")[0] == 200


@pytest.mark.parametrize("name", ["123456-compute@developer.example.test", "auth0|42", "ann+ci@example.test"])
def test_any_name_that_kubernetes_authenticates_can_submit(cluster, name):
    cluster.add_node("n1")
    cluster.start()
    cluster.submit("p", "job", annotations=user(name, "system:authenticated"))
    cluster.node_of("p", 8)
    assert cluster.app("job")["user"] == name


@pytest.mark.parametrize("owner", ["RayCluster", "ReplicationController"])
def test_a_rejected_pod_that_its_owner_would_create_again_stays_pending(cluster, owner):
    cluster.add_node("n1")
    cluster.start(queues("[{name: closed}]", "placementrules: [{name: provided}]", root="submitacl: ann"))
    cluster.submit("p", "job", "root.closed", owner=owner)
    assert cluster.placed("job") is None
    time.sleep(2)
    assert cluster.pod("p")["status"]["phase"] == "Pending"


def test_many_namespaces_whose_binds_hang_delay_no_other_and_no_event(cluster):
    cluster.add_node("n1", "1000", memory="1Ti", extra={"pods": "1000"})
    hanging = [f"{cluster.namespace}-hanging-{n}" for n in range(4)]
    with socket.create_server(("127.0.0.1", 0), backlog=1000) as silent, contextlib.ExitStack() as undo:
        hook = objects.dead_webhook("silent", "pods/binding", "CREATE", silent.getsockname()[1])
        selector = {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "In", "values": hanging}]}
        hook["webhooks"][0] |= {"timeoutSeconds": 30, "namespaceSelector": selector}
        cluster.api.create(hook)
        undo.callback(
            cluster.api.delete, "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/silent"
        )
        cluster.start()
        # One after another, so that together they hold more streams than one HTTP/2 connection has.
        for namespace in hanging:
            cluster.api.create(named("Namespace", namespace))
            for n in range(64):
                cluster.api.create(objects.pod(namespace, f"stuck-{n}", cpu="10m"))
        cluster.submit("ours")
        # Sooner than any bind times out. The API server may take 10 s to give the scheduler more seats.
        cluster.node_of("ours", 20)
        cluster.told("ours", "Scheduled", "n1")
        assert not [
            pod for pod in cluster.api.items(f"/api/v1/namespaces/{hanging[0]}/pods") if "nodeName" in pod["spec"]
        ]


def test_a_victim_is_told_only_the_queue_of_another_namespaces_pod(cluster, neighbour):
    owed = "{name: owed, resources: {guaranteed: {vcore: 1}}, properties: {preemption.delay: 1s}}"
    cluster.add_node("n1", "1")
    cluster.start(queues(f"[{owed}, {{name: greedy}}]", "placementrules: [{name: provided}]"))
    cluster.submit("victim", "victim", "root.greedy")
    cluster.node_of("victim")
    theirs = neighbour("secret-pod", "secret-job", "root.owed")
    cluster.told("victim", "Preempted", "a pod in root.owed")
    cluster.told("victim", "Informational", "a pod in root.owed")
    events = json.dumps(cluster.api.items(f"/api/v1/namespaces/{cluster.namespace}/events"))
    for name in ("secret", neighbour.namespace, theirs()["metadata"]["uid"]):
        assert name not in events


def test_each_of_two_applications_with_one_id_has_its_own_route(cluster, neighbour):
    cluster.add_node("n1")
    cluster.start()
    cluster.submit("ours", "job")
    cluster.node_of("ours")
    neighbour("theirs", "job")
    assert cluster.placed(f"job@{neighbour.namespace}") == f"root.{neighbour.namespace}"
    assert cluster.placed("job") == f"root.{cluster.namespace}"


def test_a_running_pod_with_thousands_of_resource_names_is_charged_for_those_that_nodes_have(cluster):
    cluster.add_node("n1", extra={"z.test/gpu": "1"})
    made_up = {f"example.test/r{n}": "1" for n in range(5000)}
    cluster.submit("odd", "odd", extra=made_up | {"z.test/gpu": "1"}, nodeName="n1")
    cluster.start()
    cluster.submit("second", "second", extra={"z.test/gpu": "1"})
    cluster.told("second", "FailedScheduling", "Insufficient z.test/gpu")
    assert sorted(cluster.queue("root")["allocatedResource"]) == ["memory", "pods", "vcore", "z.test/gpu"]


def test_a_gang_whose_placeholders_would_fill_etcd_is_rejected(cluster):
    cluster.add_node("n1")
    cluster.start()
    group = {"name": "all", "minMember": 1000, "minResource": {"cpu": "1m"}, "annotations": {"note": "x" * 100_000}}
    cluster.submit("driver", "job", annotations={f"{objects.YK}task-groups": json.dumps([group])})
    assert cluster.placed("job") is None
    assert "the most for 1000 members is 81920" in cluster.apps("rejected")[0]["rejectedMessage"]
    assert cluster.pods("tg-") == []


@pytest.mark.parametrize("policy", ["Always", "Never"], ids=["services", "jobs"])
def test_node_sized_pods_do_not_close_an_idle_cluster(cluster, neighbour, policy):
    for n in range(3):
        cluster.add_node(f"n{n}", "10")
        cluster.submit(f"lasting-{n}", "lasting", cpu="100m", nodeName=f"n{n}", restartPolicy=policy)
    cluster.start()
    for n in range(3):
        neighbour(f"whole-{n}", f"whole-{n}", cpu="10")
    time.sleep(5)
    cluster.submit("small", "small")
    cluster.node_of("small", 8)


def test_a_gang_that_can_never_form_holds_up_no_other(cluster, neighbour):
    cluster.add_node("n1", "4")
    cluster.start()
    cluster.submit_many("old", 3)
    cluster.settles_at("old", 3)
    groups = [
        {"name": "driver", "minMember": 1, "minResource": {"cpu": "1m"}},
        {"name": "worker", "minMember": 1, "minResource": {"cpu": "1m"}, "nodeSelector": {"pool": "mistyped"}},
    ]
    neighbour(
        "typo", "typo", cpu="1m", annotations={YK + "task-group-name": "driver", YK + "task-groups": json.dumps(groups)}
    )
    time.sleep(2)
    cluster.submit_many("ours", 3, annotations=gang("all", {"all": (3, "900m")}), cpu="900m")
    time.sleep(3)
    cluster.submit_many("later", 6, cpu="500m")
    for n in range(3):
        cluster.finish(f"old-{n}")
        time.sleep(1)
    cluster.settles_at("ours", 3, 10)
