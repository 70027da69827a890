from operators import jobset
from training import TrainingJob, add_gpu_nodes


def test_exclusive_leaders_start_together_and_their_followers_join_them(cluster):
    add_gpu_nodes(cluster, "a0", "a1")
    with jobset(cluster.plane):
        job = TrainingJob(cluster, "jobset.yaml", "shards")
        job.waits_whole(2)
        add_gpu_nodes(cluster, "b0", "b1")
        job.runs(4)
        racks = "".join(pod["spec"]["nodeName"][0] for pod in job.members())
        assert racks in ("aabb", "bbaa")
        job.survives_a_lost_worker()
