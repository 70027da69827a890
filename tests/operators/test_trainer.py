import pytest

from kit.groups import Groups
from kit.objects import VOLCANO
from kit.process import eventually
from operators import jobset, trainer
from training import PATIENCE, TrainingJob, add_gpu_nodes


@pytest.fixture(autouse=True)
def both_operators(cluster):
    with jobset(cluster.plane), trainer(cluster.plane):
        yield


def completes(job):
    def conditions():
        path = f"/apis/trainer.kubeflow.org/v1alpha1/namespaces/{job.cluster.namespace}/trainjobs/{job.name}"
        return {each["type"]: each["status"] for each in job.cluster.api.get(path)["status"].get("conditions", [])}

    for name in job.cluster.bound(job.name):
        job.cluster.finish(name)
    eventually(lambda: conditions().get("Complete") == "True", "the job completes", PATIENCE)


def test_a_train_job_waits_for_one_rack_starts_whole_and_survives_a_lost_node(cluster):
    add_gpu_nodes(cluster, "a0", "a1", "b0", "b1")
    job = TrainingJob(cluster, "train-job.yaml", "pretrain")
    job.waits_whole(3)
    add_gpu_nodes(cluster, "b2")
    job.runs(3)
    assert set(job.nodes().values()) == {"b0", "b1", "b2"}
    assert job.queues() == ["root.research"]
    job.survives_a_lost_worker()
    completes(job)


@pytest.mark.parametrize("restart", [False, True], ids=["one-scheduler", "restarted-between-the-stages"])
def test_the_nodes_that_depend_on_an_initializer_wait_whole_and_start_whole(cluster, restart):
    add_gpu_nodes(cluster, "a0", "a1")
    job = TrainingJob(cluster, "train-job-staged.yaml", "finetune")
    job.runs(1)
    (initializer,) = cluster.bound("finetune-dataset-initializer")
    cluster.finish(initializer)
    if restart:
        cluster.restart()
    job.waits_whole(3)
    add_gpu_nodes(cluster, "a2")
    job.runs(3)
    assert job.queues() == ["root.research"]
    job.survives_a_lost_worker()
    completes(job)
    eventually(lambda: Groups(cluster, VOLCANO).phase("finetune") == "Completed", "the group is said to be complete")
