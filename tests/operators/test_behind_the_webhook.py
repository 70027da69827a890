"""By default the chart runs Alicorn's webhook, which renames every pod's scheduler and gives it an application ID."""

import shlex

import pytest

from kit import objects
from kit.api import collection_of
from kit.groups import Groups
from kit.helm import chart_account
from kit.process import Process, eventually, free_port
from operators import jobset, kuberay, mpi_operator, trainer
from training import TrainingJob, add_gpu_nodes


@pytest.fixture
def webhook(cluster):
    def hands_over():
        process.assert_alive()
        pod = objects.pod(cluster.namespace, "trial", schedulerName="volcano")
        return cluster.api.call("POST", collection_of(pod) + "?dryRun=All", pod)["spec"]["schedulerName"] == "yunikorn"

    cluster.api.create(objects.named("Secret", "admission-controller-secrets", namespace="default"))
    address = f"127.0.0.1:{free_port()}"
    command = [shlex.split(cluster.command)[0], "webhook", f"--listen={address}", f"--url=https://{address}"]
    environment = {"KUBECONFIG": str(chart_account(cluster.plane, "webhook")), "NAMESPACE": "default"}
    process = Process(command, cluster.plane.folder / "webhook.log", environment)
    try:
        eventually(hands_over, "the API server calls the webhook", 120)
        yield
    finally:
        process.kill()


def test_each_job_of_a_namespace_is_its_own_application_in_the_queue_that_it_asks_for(cluster, webhook):
    plane = cluster.plane
    add_gpu_nodes(cluster, *(f"{rack}{n}" for rack in "abc" for n in range(3)))
    with kuberay(plane, "volcano"), mpi_operator(plane, "volcano"), jobset(plane), trainer(plane):
        TrainingJob(cluster, "train-job.yaml", "pretrain").runs(3)
        jobs = TrainingJob(cluster, "ray-cluster.yaml", "tune"), TrainingJob(cluster, "mpi-job.yaml", "pi")
        for job in jobs:
            job.runs(4)
        placed = {app["applicationID"]: app["queueName"] for app in cluster.apps()}
        assert placed == dict.fromkeys(["pretrain", "ray-tune-pg", "pi"], "root.research")
        phase = Groups(cluster, objects.VOLCANO).phase
        eventually(lambda: phase("ray-tune-pg") == phase("pi") == "Running", "Volcano's groups are said to run")
        jobs[0].survives_a_lost_worker()
