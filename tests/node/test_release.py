"""The image and the chart, on a real kubelet."""

import base64
import json
import os
import signal
from pathlib import Path

from conftest import QUEUES
from kit import objects
from kit.directory import BASE, Directory
from kit.objects import YK, user
from kit.process import eventually
from real_cluster import NODE_IP, forward
from release import NAMESPACE, PATIENCE, log_of, process_of


def name_of(pod):
    return pod and pod["metadata"]["name"]


def container_of(pod):
    return pod["status"]["containerStatuses"][0]


def test_every_pod_passes_its_probes_without_root_and_with_its_own_account(release):
    pods = release.pods()
    assert [(container_of(pod)["ready"], container_of(pod)["restartCount"]) for pod in pods] == [(True, 0)] * 4
    leader = release.leader()
    assert "Connected to https://10.96.0.1:443 with the pod's service account" in log_of(leader)
    process = Path(f"/proc/{process_of(leader)}")
    assert process.stat().st_uid == 4444
    assert os.statvfs(process / "root").f_flag & os.ST_RDONLY


def test_the_webhook_hands_a_pod_to_the_scheduler_and_names_its_user(release, tenant):
    pod = tenant.run("plain")
    assert pod["spec"]["schedulerName"] == "yunikorn"
    assert json.loads(pod["metadata"]["annotations"][YK + "user.info"])["user"] == "admin"
    assert release.application("plain")["user"] == "admin"


def test_a_webhook_pod_that_is_deleted_runs_its_hook_and_no_pod_escapes(release, tenant):
    leaving = release.pods("yunikorn-admission")[0]
    release.api.call("DELETE", f"/api/v1/namespaces/{NAMESPACE}/pods/{name_of(leaving)}")
    schedulers = set()

    def has_gone():
        pod = release.api.call("POST", f"{tenant.path}/pods?dryRun=All", tenant.template("probe"))
        schedulers.add(pod["spec"]["schedulerName"])
        return not release.pods(name_of(leaving))

    eventually(has_gone, "the pod has gone", PATIENCE)
    assert schedulers == {"yunikorn"}
    assert release.api.items(f"/api/v1/namespaces/{NAMESPACE}/events?fieldSelector=reason%3DFailedPreStopHook") == []


def test_the_standby_takes_over_from_a_leader_that_is_deleted(release, tenant):
    tenant.run("before")
    leader = name_of(release.leader())
    release.api.call("DELETE", f"/api/v1/namespaces/{NAMESPACE}/pods/{leader}")
    eventually(lambda: name_of(release.leader()) not in (None, leader), "another replica leads", PATIENCE)
    tenant.run("after")
    eventually(lambda: release.application("before").get("applicationState") == "Running", "the old pod is counted")


def test_a_frozen_leader_loses_the_lease_and_the_kubelet_restarts_it(release, tenant):
    leader = release.leader()
    os.kill(process_of(leader), signal.SIGSTOP)
    tenant.run("meanwhile")
    assert name_of(release.leader()) != name_of(leader)

    def is_back():
        container = container_of(release.pods(name_of(leader))[0])
        return container["restartCount"] == 1 and container["ready"]

    eventually(is_back, "the frozen replica is restarted", PATIENCE, 1)


def groups_of(release, tenant, name):
    tenant.run(name, annotations=user(name))
    return release.application(name)["groups"]


def test_both_group_resolvers_work_in_the_image(release, tenant, tmp_path):
    trusting = {"admissionController.accessControl.externalUsers": "^admin$"}
    release.api.create(objects.named("ConfigMap", "yunikorn-configs", namespace=NAMESPACE, data=trusting))

    def is_trusted():
        pod = tenant.template("probe", annotations=user("ann"))
        return all(release.api.answers("POST", f"{tenant.path}/pods?dryRun=All", pod) for _ in range(10))

    eventually(is_trusted, "the webhook lets the test name users")
    assert groups_of(release, tenant, "nobody") == ["nogroup"]

    directory = Directory(tmp_path, release.plane.folder / "tls", {"ann": [f"memberOf: cn=ops,{BASE}"]})
    try:
        forward((NODE_IP, 636), directory.secure_port)
        files = directory.settings(Host=NODE_IP, Port=636, SSL="true", Insecure="true").iterdir()
        data = {file.name: base64.b64encode(file.read_bytes()).decode() for file in files}
        release.api.create(objects.named("Secret", "ldap", namespace=NAMESPACE, data=data))
        release.install(QUEUES.replace("type: os", "type: ldap"), ldapSecret="ldap")
        assert groups_of(release, tenant, "ann") == ["ann", "ops"]
    finally:
        directory.server.kill()
        release.install(QUEUES)
