"""A gang that is declared wrongly, or whose placeholders the API server may refuse, and what its owner is told."""

import time

import pytest

from kit import objects
from kit.api import ApiError
from kit.controllers import controllers
from kit.objects import gang, member
from kit.process import consistently, eventually

SPARK = {"driver": (1, "1"), "executor": (3, "1")}
REASON = "GangScheduling"


def limit_cpu(cluster, cpu):
    """Creates a ResourceQuota, and returns its path."""
    spec = {"hard": {"requests.cpu": cpu}}
    cluster.api.create(objects.named("ResourceQuota", "cpu", namespace=cluster.namespace, spec=spec))
    return f"/api/v1/namespaces/{cluster.namespace}/resourcequotas/cpu"


def refusal_of(cluster, **fields):
    """Why the API server would not create such a pod; empty if it would."""
    pod = objects.pod(cluster.namespace, "trial", **fields)
    try:
        cluster.api.call("POST", f"/api/v1/namespaces/{cluster.namespace}/pods?dryRun=All", pod)
    except ApiError as error:
        return str(error)
    return ""


@pytest.mark.beyond
def test_a_misspelt_parameter_is_pointed_out(cluster):
    cluster.add_node("n1")
    cluster.start()
    cluster.submit("driver", "job", annotations=gang("driver", SPARK, "placeholderTimeoutSeconds=60"))
    event = cluster.told("driver", REASON, "placeholderTimeoutSeconds")
    assert event["type"] == "Warning"
    assert "placeholderTimeoutInSeconds" in event["message"]
    cluster.node_of("driver")
    assert len(cluster.bound("tg-")) == 3


@pytest.mark.beyond
@pytest.mark.parametrize(
    ("group", "cpu", "words"),
    [("executor", "2", "minResource"), ("exector", "1", "exector")],
    ids=["oversized", "undeclared"],
)
def test_a_member_that_fits_no_placeholder_is_warned_and_runs(cluster, group, cpu, words):
    cluster.add_node("n1", "8")
    cluster.start()
    cluster.submit("driver", "job", annotations=gang("driver", SPARK))
    cluster.node_of("driver")
    cluster.submit("odd", "job", cpu=cpu, annotations=member(group))
    assert cluster.told("odd", REASON, words)["type"] == "Warning"
    cluster.node_of("odd")
    assert not [event for event in cluster.events("driver", REASON) if event["type"] == "Warning"]


@pytest.mark.beyond
def test_a_gang_of_over_10_000_members_is_rejected(cluster):
    cluster.add_node("n1")
    cluster.start()
    cluster.submit("driver", "job", annotations=gang("a", {"a": (5_000, "1m"), "b": (5_001, "1m")}))
    assert cluster.placed("job") is None
    assert "10001 members, and the most is 10000." in cluster.apps("rejected")[0]["rejectedMessage"]
    cluster.submit("next", "next")
    cluster.node_of("next")
    assert cluster.pods("tg-") == []


@pytest.mark.beyond
@pytest.mark.parametrize("style", ["Soft", "Hard"])
def test_a_forbidden_placeholder_is_quoted_and_tried_until_the_timeout(cluster, style):
    def waits():
        driver = cluster.pod("driver")
        return driver["status"]["phase"] == "Pending" and "nodeName" not in driver["spec"]

    cluster.add_node("n1", "8")
    policy = f"placeholderTimeoutInSeconds=7 gangSchedulingStyle={style}"
    cluster.submit("driver", "job", annotations=gang("driver", SPARK, policy))
    status = {"hard": {"requests.cpu": "3"}, "used": {"requests.cpu": "1"}}  # as the quota controller would count
    cluster.api.patch(limit_cpu(cluster, "3") + "/status", {"status": status})
    time.sleep(4)  # The pod's age must not shorten the time-out.
    cluster.start()
    consistently(waits, "the gang keeps trying", 4)
    assert cluster.told("driver", REASON, "exceeded quota: cpu")["type"] == "Warning"
    eventually(lambda: not waits(), "the gang times out", 10)
    driver = cluster.pod("driver")
    outcome = (driver["spec"].get("nodeName"), driver["status"].get("reason"))
    assert outcome == {"Soft": ("n1", None), "Hard": (None, "ResourceReservationTimeout")}[style]
    eventually(lambda: cluster.pods("tg-") == [], "the placeholders that were allowed are deleted")


@pytest.mark.beyond
def test_a_resource_quota_charges_placeholders_on_top_of_real_pods(cluster):
    cluster.add_node("n1", "8")
    quota = limit_cpu(cluster, "4")

    def await_usage(cpu):
        eventually(lambda: cluster.api.get(quota)["status"].get("used") == {"requests.cpu": cpu}, f"{cpu} are used", 40)

    with controllers(cluster.plane, "resourcequota"):
        await_usage("0")
        cluster.start()
        cluster.submit("driver", "job", annotations=gang("driver", SPARK))
        cluster.told("driver", REASON, "exceeded quota: cpu")  # though the gang's total is just the quota
        assert cluster.bound("driver") == []

        cluster.api.patch(quota, {"spec": {"hard": {"requests.cpu": "5"}}})
        cluster.node_of("driver")
        await_usage("4")
        assert "exceeded quota" in refusal_of(cluster, cpu="2")
        for n in range(3):  # one spare CPU lets in one member at a time
            cluster.submit(f"executor-{n}", "job", annotations=member("executor"))
            cluster.node_of(f"executor-{n}")
            await_usage("4")
        assert cluster.pods("tg-") == []


def test_placeholders_meet_the_restricted_pod_security_standard(cluster):
    cluster.add_node("n1")
    cluster.submit("driver", "job", annotations=gang("driver", SPARK))
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    cluster.api.patch(f"/api/v1/namespaces/{cluster.namespace}", {"metadata": {"labels": labels}})
    eventually(lambda: "violates PodSecurity" in refusal_of(cluster), "the standard is enforced")
    cluster.start()
    cluster.node_of("driver")
    assert len(cluster.bound("tg-")) == 3
