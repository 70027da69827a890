import pytest

from kit.cluster import CONFIG
from kit.groups import Groups
from kit.objects import VOLCANO
from kit.process import consistently, eventually
from operators import kuberay
from training import GPU, TrainingJob, add_gpu_nodes


@pytest.mark.parametrize(("backend", "queue"), [("volcano", "root.research"), ("scheduler-plugins", "root.default")])
def test_a_ray_cluster_waits_whole_starts_whole_and_survives_a_lost_worker(cluster, backend, queue):
    add_gpu_nodes(cluster, "a0", "a1")
    with kuberay(cluster.plane, backend):
        job = TrainingJob(cluster, "ray-cluster.yaml", "tune")
        job.waits_whole(4)
        add_gpu_nodes(cluster, "a2")
        job.runs(4)
        assert job.queues() == [queue]
        job.survives_a_lost_worker()


def scale(cluster, replicas):
    path = f"/apis/ray.io/v1/namespaces/{cluster.namespace}/rayclusters/tune"
    (workers,) = cluster.api.get(path)["spec"]["workerGroupSpecs"]
    cluster.api.patch(path, {"spec": {"workerGroupSpecs": [{**workers, "replicas": replicas}]}})


def test_a_ray_cluster_that_is_scaled_down_frees_the_room_and_can_grow_again(cluster):
    add_gpu_nodes(cluster, "a0", "a1", "a2")
    with kuberay(cluster.plane, "volcano"):
        job = TrainingJob(cluster, "ray-cluster.yaml", "tune")
        job.runs(4)
        eventually(lambda: Groups(cluster, VOLCANO).phase("ray-tune-pg") == "Running", "the group is said to run")
        cluster.submit("next", "next", extra={GPU: "1"})
        scale(cluster, 2)
        cluster.node_of("next", 60)
        job.runs(3)
        scale(cluster, 3)
        cluster.finish("next")
        job.runs(4)


def test_a_ray_cluster_that_shrinks_below_a_minimum_that_is_never_updated_runs_on(cluster):
    cluster.kill()
    cluster.api.patch(CONFIG, {"data": {"alicorn.groupRecoveryTimeout": "5s"}})
    cluster.start()
    add_gpu_nodes(cluster, "a0", "a1", "a2")
    with kuberay(cluster.plane, "scheduler-plugins"):
        job = TrainingJob(cluster, "ray-cluster.yaml", "tune")
        job.runs(4)
        cluster.submit("next", "next", extra={GPU: "1"})
        scale(cluster, 2)
        job.runs(3)
        survivors = job.nodes()
        cluster.node_of("next", 60)
        consistently(lambda: job.nodes() == survivors, "the smaller cluster runs on past the time-out", 8)
