"""Room that is held for a large job serves, meanwhile, those that will have left in time."""

import time

import pytest

from kit import objects
from kit.cluster import queues
from kit.process import eventually

pytestmark = pytest.mark.beyond


def hold_a_node(cluster, **running):
    """Half of the one node is taken, and a pod that needs all of it is first in line."""
    cluster.add_node("n1", "4")
    cluster.start()
    cluster.submit("running", "running", cpu="2", **running)
    cluster.node_of("running")
    cluster.submit("large", "large", cpu="4")
    time.sleep(4)


def test_only_a_pod_that_ends_in_time_fills_the_gap(cluster):
    hold_a_node(cluster, activeDeadlineSeconds=3600)
    cluster.submit("long", "long", activeDeadlineSeconds=7200)
    cluster.submit("short", "short", activeDeadlineSeconds=600)
    cluster.node_of("short")
    cluster.stays_pending("long", "nodes")
    cluster.finish("short")
    cluster.finish("running")
    cluster.node_of("large")


def test_a_pod_that_outstays_its_word_makes_way(cluster):
    hold_a_node(cluster, annotations={"alicorn.runtime": "1h"})
    cluster.submit("late", "late", annotations={"alicorn.runtime": "3s"})
    cluster.node_of("late")
    time.sleep(5)
    assert cluster.bound("late") == ["late"]
    cluster.finish("running")
    cluster.node_of("large")
    eventually(lambda: not cluster.pods("late"), "it has been preempted")


def test_a_loan_outlasts_a_restart_and_an_edit_of_the_limit(cluster):
    hold_a_node(cluster, annotations={"alicorn.runtime": "1h"})
    cluster.submit("late", "late", annotations={"alicorn.runtime": "3s"}, terminationGracePeriodSeconds=31)
    cluster.told("late", "Backfilled", "more than 4s")
    eventually(
        lambda: "alicorn.borrowed-until.v1" in cluster.pod("late")["metadata"]["annotations"], "it shows its loan"
    )
    cluster.api.patch(cluster.pod_path("late"), {"metadata": {"annotations": {"alicorn.runtime": "50m"}}})
    cluster.restart()
    cluster.finish("running")
    cluster.node_of("large")
    cluster.told("late", "Preempted", "has run past its limit")


def create_job(cluster, annotations=None, **spec):
    spec["template"] = {"spec": objects.pod(cluster.namespace, "template")["spec"]}
    job = objects.named("Job", "batch", "batch/v1", cluster.namespace, spec=spec)
    job["metadata"]["annotations"] = annotations
    return cluster.api.create(job)


def create_pod_of(cluster, job):
    pod = objects.pod(cluster.namespace, "batch-0", "batch")
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": "batch", "uid": job["metadata"]["uid"]}
    pod["metadata"]["ownerReferences"] = [owner]
    cluster.api.create(pod)


def test_a_jobs_deadline_and_kueues_label_are_limits_too(cluster):
    job = create_job(cluster, activeDeadlineSeconds=600)
    hold_a_node(cluster, labels={"kueue.x-k8s.io/max-exec-time-seconds": "3600"})
    create_pod_of(cluster, job)
    cluster.told("batch-0", "Backfilled", "more than 10m0s")


def test_a_limit_that_cannot_be_read_on_a_job_or_in_an_edit_gets_a_warning_on_the_pod(cluster):
    job = create_job(cluster, annotations={"alicorn.runtime": "2d"})
    hold_a_node(cluster, activeDeadlineSeconds=3600)
    create_pod_of(cluster, job)
    assert "2d" in cluster.told("batch-0", "Scheduling", "On the Job batch: No run time can be read")["message"]
    cluster.api.patch(cluster.pod_path("batch-0"), {"metadata": {"annotations": {"alicorn.runtime": "1 hour"}}})
    assert cluster.told("batch-0", "Scheduling", "1 hour")["type"] == "Warning"


def test_a_limit_that_cannot_be_read_gets_a_warning_and_explain_names_one_that_would_do(cluster):
    hold_a_node(cluster, activeDeadlineSeconds=3600)
    cluster.submit("unsure", "unsure", annotations={"alicorn.runtime": "10"})
    assert cluster.told("unsure", "Scheduling", "No run time can be read")["type"] == "Warning"
    cluster.stays_pending("unsure", "nodes")
    assert any("Limit its run time to 59m0s or less" in remedy for remedy in cluster.explain("unsure")["remedies"])
    cluster.api.patch(cluster.pod_path("unsure"), {"metadata": {"annotations": {"alicorn.runtime": "58m"}}})
    cluster.node_of("unsure")


def test_a_paused_queue_starts_nothing_until_it_is_resumed(cluster):
    cluster.add_node("n1", "4")
    cluster.start(queues("[{name: default, properties: {alicorn.paused: 'true', alicorn.order: smallest}}]"))
    cluster.submit("waiting", "waiting")
    cluster.told("waiting", "FailedScheduling", "root.default is paused")
    explanation = cluster.explain("waiting")
    assert explanation["cause"] == "paused"
    assert "alicorn.order is smallest" in explanation["policies"][0]
    assert cluster.scheduled_condition("waiting") == {}
    cluster.reload(queues("[{name: default}]"))
    cluster.node_of("waiting")
