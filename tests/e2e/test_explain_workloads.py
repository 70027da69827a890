"""`alicorn explain` takes what a user has submitted: a Job, another owner of pods, or an application."""

import json
import re

import pytest

from kit import objects
from kit.cluster import queues
from kit.controllers import controllers
from kit.process import eventually

FULL = "queue root.a has"


@pytest.fixture
def explain(cluster, cli):
    """root.a has room for one pod."""
    cluster.add_node("n1", "8")
    cluster.start(queues("[{name: a, resources: {max: {vcore: 1}}}, {name: b}]"))
    cli.use(cluster)
    cli.flags = ["--server", f"127.0.0.1:{cluster.port}"]
    return lambda *arguments: cli("explain", *arguments)


def job(cluster, name, queue, **spec):
    """Its pods name no application, so they share one with those of other Jobs."""
    pod = objects.pod(cluster.namespace, name, None, queue)
    template = {"metadata": {"labels": pod["metadata"]["labels"]}, "spec": pod["spec"]}
    cluster.api.create(objects.named("Job", name, "batch/v1", cluster.namespace, spec={"template": template, **spec}))


def test_a_job_is_explained_by_its_own_pods(cluster, cli, explain):
    with controllers(cluster.plane, "job", "deployment", "replicaset"):
        job(cluster, "train-1", "root.a", parallelism=3)
        job(cluster, "train-10", "root.b")
        job(cluster, "later", "root.b", suspend=True)
        cluster.api.create(objects.replicated("Deployment", objects.pod(cluster.namespace, "web", None, "root.b"), 2))
        eventually(lambda: (len(cluster.pods()), len(cluster.bound())) == (6, 4), "the pods are there", 90)
        cluster.await_pending("root.a", 2)

        for name in ("job/train-1", "jobs/train-1", "job.batch/train-1", "Job.v1.batch/train-1"):
            text = explain(name)
            assert text.startswith(FULL), name
            assert re.search(r"Job train-1 has 2 pods waiting, 1 bound and 0 ended. This is about train-1-\w+,", text)
        assert json.loads(explain("job/train-1", "-o", "json"))["cause"] == "queue-quota"
        assert "bound to n1" in explain("job/train-10")
        assert "Deployment web has 0 pods waiting, 2 bound" in explain("deploy/web")
        assert "is suspended" in cli.error("explain", "job/later")
        assert f'There is no Job "train" in the namespace "{cluster.namespace}"' in cli.error("explain", "job/train")
        assert 'no Job "train-1" in the namespace "default"' in cli.error("explain", "job/train-1", "-n", "default")
        assert "For a Job, give job/NAME" in cli.error("explain", "train-1")


def test_other_owners_of_pods_are_found(cluster, cli, explain):
    cases = {
        "raycluster/ray": ("ray.io/v1", "RayCluster", "ray", {}),
        "cronjob/nightly": ("batch/v1", "Job", "nightly-29980000", {}),
        "jobset.jobset.x-k8s.io/set": ("batch/v1", "Job", "set-w-0", {"jobset.sigs.k8s.io/jobset-name": "set"}),
        "sparkapp/pi": ("v1", "Pod", "pi-driver", {"sparkoperator.k8s.io/app-name": "pi"}),
        "workflow.argoproj.io/flow": ("argoproj.io/v1alpha1", "Workflow", "flow", {}),
        "job.batch.volcano.sh/vc": ("batch.volcano.sh/v1alpha1", "Job", "vc", {}),
    }
    for index, (argument, (version, kind, name, labels)) in enumerate(cases.items()):
        pod = objects.pod(cluster.namespace, f"pod-{index}", f"app-{index}", "root.b", labels=labels)
        pod["metadata"]["ownerReferences"] = [{"apiVersion": version, "kind": kind, "name": name, "uid": "1"}]
        cluster.api.create(pod)
        cluster.node_of(f"pod-{index}")
        assert f"This is about pod-{index}," in explain(argument)
    assert "There is no Job" in cli.error("explain", "job/vc")
    assert 'No pod belongs to a CronJob "night"' in cli.error("explain", "cj/night")
    assert "job/NAME" in cli.error("explain", "ml/train", code=2)


def test_a_bare_name_is_a_pod_or_else_an_application(cluster, cli, explain):
    cluster.submit_many("train", 2, "root.a")
    cluster.submit("both", "both", "root.b")
    cluster.await_pending("root.a", 1)
    cluster.node_of("both")
    for arguments in (["train"], ["app/train"], ["train", "-n", cluster.namespace]):
        answer = json.loads(explain(*arguments, "-o", "json"))
        assert (answer["application"], answer["waitingPods"]) == ("train", 1)
    assert FULL in explain("train")
    assert json.loads(explain("both", "-o", "json"))["name"] == "both"
    assert 'There is no pod "train"' in cli.error("explain", "pod/train")
    assert "No application has that ID either" in cli.error("explain", "train", "-n", "default")
    del cli.env["KUBECONFIG"]
    assert FULL in explain("train")
    assert "Only Kubernetes knows the pods of a Job" in cli.error("explain", "job/train")
