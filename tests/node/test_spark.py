"""The real spark-submit, driver and executors."""

import importlib.util
import json
import os
import shutil
import subprocess
from pathlib import Path

from images import SPARK
from kit import objects
from kit.objects import YK
from kit.process import eventually
from release import PATIENCE, log_of

RBAC = "rbac.authorization.k8s.io"
SPARK_HOME = Path(importlib.util.find_spec("pyspark").origin).parent
JAVA_HOME = str(next(Path("/usr/lib/jvm").glob("java-17-openjdk-*")))
# Spark adds an overhead of 384 MiB to the 512 that are asked for.
SIZE = {"cpu": "200m", "memory": "896Mi"}
TASK_GROUPS = [
    {"name": "driver", "minMember": 1, "minResource": SIZE},
    {"name": "executor", "minMember": 2, "minResource": SIZE},
]


def settings_for(role, job_folder):
    settings = {
        f"spark.{role}.memory": "512m",
        f"spark.kubernetes.{role}.request.cores": SIZE["cpu"],
        f"spark.kubernetes.{role}.label.{YK}queue": "root.default",
        f"spark.kubernetes.{role}.annotation.{YK}task-group-name": role,
    }
    mounts = {"usr": ("/usr", "/usr"), "spark": (SPARK_HOME, "/pyspark"), "job": (job_folder, "/job")}
    for name, (source, target) in mounts.items():
        volume = f"spark.kubernetes.{role}.volumes.hostPath.{name}"
        settings |= {f"{volume}.options.path": source, f"{volume}.mount.path": target}
        settings |= {f"{volume}.mount.readOnly": "true"}
    return settings


def spark_submit(plane, namespace, job_folder):
    settings = {
        **settings_for("driver", job_folder),
        **settings_for("executor", job_folder),
        "spark.executor.instances": 2,
        "spark.kubernetes.namespace": namespace,
        "spark.kubernetes.container.image": SPARK,
        "spark.kubernetes.container.image.pullPolicy": "Never",
        "spark.kubernetes.driver.master": "https://10.96.0.1",
        "spark.kubernetes.driverEnv.JAVA_HOME": JAVA_HOME,
        "spark.executorEnv.JAVA_HOME": JAVA_HOME,
        f"spark.kubernetes.driver.annotation.{YK}task-groups": json.dumps(TASK_GROUPS),
        f"spark.kubernetes.driver.annotation.{YK}schedulingPolicyParameters": "gangSchedulingStyle=Hard",
    }
    command = ["bash", SPARK_HOME / "bin/spark-submit", f"--master=k8s://https://127.0.0.1:{plane.port}"]
    command += ["--deploy-mode=cluster", "--name=squares"]
    command += [f"--conf={key}={value}" for key, value in settings.items()]
    env = {"PATH": os.environ["PATH"], "SPARK_HOME": SPARK_HOME, "JAVA_HOME": JAVA_HOME, "KUBECONFIG": plane.kubeconfig}
    with (plane.folder / "spark-submit.log").open("w") as log:
        return subprocess.Popen([*command, "local:///job/job.py"], env=env, stdout=log, stderr=log)


def let_the_driver_create_pods(tenant):
    fields = {"subjects": [{"kind": "ServiceAccount", "name": "default"}]}
    fields["roleRef"] = {"kind": "ClusterRole", "name": "edit"}
    tenant.api.create(objects.named("RoleBinding", "spark", f"{RBAC}/v1", tenant.namespace, **fields))


def test_a_pyspark_job_runs_as_one_gang_to_its_result(release, tenant, tmp_path):
    tmp_path.chmod(0o755)
    shutil.copy(Path(__file__).with_name("spark") / "job.py", tmp_path)
    let_the_driver_create_pods(tenant)
    submission = spark_submit(release.plane, tenant.namespace, tmp_path)
    tenant.await_running("squares")
    (driver,) = tenant.pods("squares")
    app_id = driver["metadata"]["labels"]["spark-app-selector"]

    def allocations():
        """Each one's task group, whether it is a placeholder, and whether it replaced one."""
        found = release.application(app_id)["allocations"]
        assert {each["allocationTags"]["kubernetes.io/meta/podName"] for each in found} == {
            pod["metadata"]["name"] for pod in tenant.pods()
        }
        return sorted((a["taskGroupName"], a.get("placeholder", False), a.get("placeholderUsed", False)) for a in found)

    def placeholders():
        found = release.application(app_id)["placeholderData"]
        return {d["taskGroupName"]: (d["count"], d.get("replaced", 0), d.get("timedout", 0)) for d in found}

    tenant.await_running("tg-", 2)
    assert allocations() == [("driver", False, True), *[("executor", True, False)] * 2]
    assert placeholders() == {"driver": (1, 1, 0), "executor": (2, 0, 0)}

    (tmp_path / "start").touch()
    tenant.await_running("squares", 3)
    assert allocations() == [("driver", False, True), *[("executor", False, True)] * 2]
    assert placeholders() == {"driver": (1, 1, 0), "executor": (2, 2, 0)}
    assert release.rest("/ws/v1/partition/default/queue/root.default")["allocatedResource"]["vcore"] == 600

    eventually(lambda: "The sum is" in log_of(driver), "the job has a result", PATIENCE, 1)
    assert f"The sum is {sum(n * n for n in range(100_000))}\n" in log_of(driver)
    (tmp_path / "end").touch()
    assert submission.wait(PATIENCE) == 0
    assert tenant.pods(driver["metadata"]["name"], "Succeeded")
    eventually(lambda: not release.application(app_id).get("allocations"), "its room is given back", PATIENCE)
