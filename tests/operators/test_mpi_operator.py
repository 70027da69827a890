import pytest

from kit.process import eventually
from operators import mpi_operator
from training import GPU, PATIENCE, TrainingJob, add_gpu_nodes

either_api = pytest.mark.parametrize(("name", "queue"), [("volcano", "root.research"), ("yunikorn", "root.default")])


def completes(job):
    cluster = job.cluster
    (launcher,) = cluster.bound(f"{job.name}-launcher")
    cluster.finish(launcher)
    path = f"/apis/kubeflow.org/v2beta1/namespaces/{cluster.namespace}/mpijobs/{job.name}"
    eventually(lambda: "completionTime" in cluster.api.get(path)["status"], "the job completes", PATIENCE)
    cluster.submit_many("next", 3, extra={GPU: "1"})
    cluster.settles_at("next", 3)


@either_api
def test_an_mpi_job_waits_whole_starts_whole_and_survives_a_lost_worker(cluster, name, queue):
    add_gpu_nodes(cluster, "a0", "a1")
    with mpi_operator(cluster.plane, name):
        job = TrainingJob(cluster, "mpi-job.yaml", "pi")
        job.waits_whole(4)
        add_gpu_nodes(cluster, "a2")
        job.runs(4)
        assert job.queues() == [queue]
        job.survives_a_lost_worker()
        completes(job)


@either_api
def test_workers_start_together_without_a_launcher_that_waits_for_them(cluster, name, queue):
    add_gpu_nodes(cluster, "a0", "a1")
    with mpi_operator(cluster.plane, name):
        job = TrainingJob(cluster, "mpi-job-staged.yaml", "pi-staged")
        job.waits_whole(3)
        add_gpu_nodes(cluster, "a2")
        job.runs(3)
        job.become_ready()
        job.runs(4)
        assert job.queues() == [queue]
        job.survives_a_lost_worker()
        completes(job)


def test_a_suspended_job_frees_its_room_and_resumes_whole(cluster):
    def suspend(wanted):
        path = f"/apis/kubeflow.org/v2beta1/namespaces/{cluster.namespace}/mpijobs/pi"
        cluster.api.patch(path, {"spec": {"runPolicy": {"suspend": wanted}}})

    add_gpu_nodes(cluster, "a0", "a1", "a2")
    with mpi_operator(cluster.plane, "volcano"):
        job = TrainingJob(cluster, "mpi-job.yaml", "pi")
        job.runs(4)
        cluster.submit("next", "next", extra={GPU: "1"})
        suspend(True)
        job.runs(0)
        cluster.node_of("next")
        suspend(False)
        job.waits_whole(4)
        cluster.finish("next")
        job.runs(4)
