"""`alicorn webhook`, called by the real API server, and running as the chart's account."""

import base64
import contextlib
import copy
import http.client
import json
import signal
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from kit import objects
from kit.api import Api, ApiError, collection_of
from kit.cluster import CONFIG, queues
from kit.control_plane import program
from kit.helm import chart_account
from kit.objects import YK
from kit.process import Process, consistently, eventually, free_port

BINARY = str(Path(__file__).parents[2] / "build" / "alicorn")
SECRET = "/api/v1/namespaces/default/secrets/admission-controller-secrets"
REGISTRATIONS = "/apis/admissionregistration.k8s.io/v1/"
MUTATIONS = REGISTRATIONS + "mutatingwebhookconfigurations/yunikorn-admission-controller-mutations"
VALIDATIONS = REGISTRATIONS + "validatingwebhookconfigurations/yunikorn-admission-controller-validations"
SERVICE = "yunikorn-admission-controller-service.default.svc"
USER_INFO = YK + "user.info"
USER_LABEL = YK + "username"
FORGED = "is not allowed to set user"
CLOSED_HOOK = "admission-webhook.alicorn.verify-users"
ACCESS = "admissionController.accessControl."
CONTROLLER = "system:serviceaccount:kube-system:job-controller"
WORKLOADS = ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController", "Job", "CronJob")


def output_of(*command, given=None):
    return subprocess.run(command, input=given, check=True, capture_output=True).stdout


def authority(slot, days):
    """A Secret's entries in YuniKorn's form, but with a key that is quicker to make."""
    both = output_of(
        *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "-", "-days", str(days)),
        *("-subj", "/O=yunikorn.apache.org", "-addext", "keyUsage=critical,digitalSignature,keyCertSign"),
        *("-addext", "extendedKeyUsage=clientAuth,serverAuth"),
    )
    entries = {
        f"cacert{slot}.pem": output_of("openssl", "x509", given=both),
        f"cakey{slot}.pem": output_of("openssl", "rsa", "-traditional", given=both),
    }
    return {name: base64.b64encode(text).decode() for name, text in entries.items()}


class Webhook:
    """Replicas with one Secret. The API server calls the first."""

    def __init__(self, cluster, kubeconfig):
        self.cluster, self.api = cluster, cluster.api
        self.environment = {"KUBECONFIG": str(kubeconfig), "NAMESPACE": "default"}
        self.replicas = {}

    def start(self, data, replicas=1):
        self.api.create(objects.named("Secret", "admission-controller-secrets", namespace="default", data=data))
        ports = [free_port() for _ in range(replicas)]
        for port in ports:
            command = [BINARY, "webhook", f"--listen=127.0.0.1:{port}", f"--url=https://127.0.0.1:{ports[0]}"]
            log = self.cluster.plane.folder / f"{self.cluster.namespace}-webhook-{port}.log"
            self.replicas[port] = Process(command, log, self.environment)
        eventually(lambda: self.hands_over() and self.validates(), "the API server calls the webhook", 120)

    def knock_out(self):
        while self.replicas:
            self.replicas.popitem()[1].kill()

    def stop(self):
        self.knock_out()
        for path in (MUTATIONS, VALIDATIONS, SECRET):
            self.api.delete(path)

    def assert_alive(self):
        for replica in self.replicas.values():
            replica.assert_alive()

    def renew(self):
        for replica in self.replicas.values():
            replica.signal(signal.SIGUSR1)

    def tried(self, **fields):
        """A pod as it would be admitted."""
        pod = objects.pod(self.cluster.namespace, "trial", schedulerName="default-scheduler", **fields)
        return self.api.call("POST", collection_of(pod) + "?dryRun=All", pod)

    def hands_over(self):
        self.assert_alive()
        return self.tried()["spec"]["schedulerName"] == "yunikorn"

    def validates(self):
        bad = objects.named("ConfigMap", "yunikorn-defaults", namespace="default", data={"kubernetes.qps": "many"})
        try:
            self.api.call("POST", collection_of(bad) + "?dryRun=All", bad)
        except ApiError as error:
            return "denied the request" in str(error)
        return False

    def stored(self, entry):
        return base64.b64decode(self.api.get(SECRET)["data"][entry]).decode()

    def bundle(self):
        return base64.b64decode(self.api.get(MUTATIONS)["webhooks"][0]["clientConfig"]["caBundle"]).decode()

    def all_trusted_by(self, bundle):
        """Whether every replica answers a new connection under the Service's name."""
        for port in self.replicas:
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=20)) as client:
                try:
                    client.connect()
                    context = ssl.create_default_context(cadata=bundle)
                    client.sock = context.wrap_socket(client.sock, server_hostname=SERVICE)
                except (ssl.SSLCertVerificationError, ConnectionRefusedError):
                    return False
                client.request("GET", "/health")
                assert client.getresponse().read().strip() == b"OK"
        return True


@pytest.fixture(scope="module")
def webhook_kubeconfig(plane):
    return chart_account(plane, "webhook")


@pytest.fixture(scope="module")
def authorities():
    return authority(1, 180) | authority(2, 300)


@pytest.fixture
def unstarted(cluster, webhook_kubeconfig):
    made = Webhook(cluster, webhook_kubeconfig)
    yield made
    try:
        made.assert_alive()
    finally:
        made.stop()


@pytest.fixture
def webhook(unstarted, authorities):
    unstarted.start(authorities)
    return unstarted


def name_of(cluster, account):
    return f"system:serviceaccount:{cluster.namespace}:{account}"


@pytest.fixture
def ann(cluster):
    """The API as a tenant who may do anything in the test's namespace."""
    namespace, plane = cluster.namespace, cluster.plane
    cluster.api.create(objects.named("ServiceAccount", "ann", namespace=namespace))
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"}
    subjects = [{"kind": "ServiceAccount", "name": "ann", "namespace": namespace}]
    cluster.api.create(
        objects.named("RoleBinding", "ann", "rbac.authorization.k8s.io/v1", namespace, roleRef=role, subjects=subjects)
    )
    eventually(lambda: plane.allows(name_of(cluster, "ann"), "create", "pods", namespace), "ann has her role")
    return Api(plane.port, plane.token_of(namespace, "ann"), str(plane.folder / "tls.crt"))


@pytest.fixture
def controller_manager(cluster):
    """Each controller has its own account, as in a real cluster."""
    command = [
        program("kube-controller-manager"),
        f"--kubeconfig={cluster.plane.kubeconfig}",
        "--controllers=job,cronjob,deployment,replicaset",
        "--use-service-account-credentials",
        "--leader-elect=false",
        "--secure-port=0",
    ]
    manager = Process(command, cluster.plane.folder / "controller-manager.log")
    yield
    manager.kill()
    for group, kind in (("apps", "deployments"), ("apps", "replicasets"), ("batch", "cronjobs")):
        cluster.api.delete(f"/apis/{group}/v1/namespaces/{cluster.namespace}/{kind}")


def user_of(pod):
    return json.loads(pod["metadata"]["annotations"][USER_INFO])["user"]


def template(cluster, app):
    pod = objects.pod(cluster.namespace, app, app, cpu="100m", schedulerName="default-scheduler")
    return {"metadata": {"labels": pod["metadata"]["labels"]}, "spec": pod["spec"]}


def dry_run(api, made):
    return api.call("POST", collection_of(made) + "?dryRun=All", made)


def test_a_plain_pod_is_scheduled_as_its_submitter(cluster, webhook, ann):
    cluster.add_node("n1")
    cluster.start()
    ann.create(objects.pod(cluster.namespace, "plain", schedulerName="default-scheduler"))
    cluster.node_of("plain")
    assert cluster.app(f"yunikorn-{cluster.namespace}-autogen")["user"] == name_of(cluster, "ann")


def test_controllers_make_pods_that_belong_to_the_submitter(cluster, webhook, ann, controller_manager):
    namespace = cluster.namespace
    cluster.add_node("n1")
    cluster.start()
    ann.create(objects.named("Job", "once", "batch/v1", namespace, spec={"template": template(cluster, "once")}))
    deployment = objects.replicated("Deployment", objects.pod(namespace, "web", "web", cpu="100m"), 2)
    ann.create(deployment)
    hourly = {"schedule": "0 * * * *", "jobTemplate": {"spec": {"template": template(cluster, "hourly")}}}
    cron_job = ann.create(objects.named("CronJob", "hourly", "batch/v1", namespace, spec=hourly))
    overdue = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 7200))
    cluster.api.patch(f"{collection_of(cron_job)}/hourly/status", {"status": {"lastScheduleTime": overdue}})

    eventually(lambda: all(cluster.bound(app) for app in ("once", "web", "hourly")), "all three run", 90)
    for app in ("once", "web", "hourly"):
        assert cluster.app(app)["user"] == name_of(cluster, "ann")

    # Neither the manifest again, nor another user's scaling, starts a rollout.
    path = f"{collection_of(deployment)}/web"
    ann.call("PUT", path, deployment)
    cluster.api.patch(path, {"spec": {"replicas": 3}})
    cluster.settles_at("web", 3)
    assert {user_of(pod) for pod in cluster.pods()} == {name_of(cluster, "ann")}
    assert len(cluster.api.items(f"/apis/apps/v1/namespaces/{namespace}/replicasets")) == 1


@pytest.mark.beyond
def test_a_template_cannot_be_given_another_user(cluster, webhook, ann):
    deployment = objects.replicated("Deployment", objects.pod(cluster.namespace, "web", "web"), 0)
    path = f"{collection_of(deployment)}/web"
    ann.create(deployment)
    forgery = {"spec": {"template": {"metadata": {"annotations": objects.user("bob")}}}}
    with pytest.raises(ApiError, match=FORGED):
        ann.patch(path, forgery)
    assert user_of(ann.patch(path + "/status", forgery)["spec"]["template"]) == name_of(cluster, "ann")
    ann.delete(path)


@pytest.mark.beyond
def test_a_pod_cannot_be_given_another_user(cluster, webhook, ann):
    namespace, path = cluster.namespace, cluster.pod_path("p")
    with pytest.raises(ApiError, match=FORGED):
        ann.create(objects.pod(namespace, "p", annotations=objects.user("bob")))
    ann.create(objects.pod(namespace, "p", labels={"app": "yunikorn", YK + "username": "bob"}))
    for door in ("", "/status"):
        for annotations in (objects.user("bob"), {USER_INFO: None}):
            with pytest.raises(ApiError, match="annotation change is not allowed"):
                ann.patch(path + door, {"metadata": {"annotations": annotations}})
    binding = objects.named("Binding", "p", "v1", namespace, objects.user("bob"), target={"name": "n1"})
    for door in (path + "/binding", collection_of(binding)):
        with pytest.raises(ApiError, match="may not change a pod's user"):
            ann.call("POST", door, binding)
    assert user_of(cluster.pod("p")) == name_of(cluster, "ann")


@pytest.mark.beyond
def test_the_schedulers_label_counts_in_its_own_namespace_alone(webhook):
    assert webhook.tried(labels={"app": "yunikorn"})["spec"]["schedulerName"] == "yunikorn"
    own = objects.pod("default", "own", labels={"app": "yunikorn"}, schedulerName="default-scheduler")
    assert dry_run(webhook.api, own)["spec"]["schedulerName"] == "default-scheduler"


@pytest.mark.beyond
def test_no_other_subresource_changes_a_pods_user(cluster, webhook, ann):
    ann.create(objects.pod(cluster.namespace, "p"))
    for door in ("/ephemeralcontainers", *(["/resize"] if cluster.api.minor_version() >= 33 else [])):
        ann.patch(cluster.pod_path("p") + door, {"metadata": {"annotations": objects.user("bob")}})
        assert user_of(cluster.pod("p")) == name_of(cluster, "ann")


def test_neither_size_nor_a_burst_gets_a_pod_past_it(webhook):
    bulk = {"labels": {f"k{n}": "v" for n in range(5000)}, "annotations": {"note": "<" * 250_000}}
    assert user_of(webhook.tried(**bulk)) == "admin"
    with pytest.raises(ApiError, match=FORGED):
        webhook.tried(labels=bulk["labels"], annotations=bulk["annotations"] | objects.user("bob"))
    with ThreadPoolExecutor(64) as pool:
        assert all(pool.map(lambda _: webhook.hands_over(), range(500)))


def calls_of_guards(plane):
    metrics = output_of(program("kubectl"), f"--kubeconfig={plane.kubeconfig}", "get", "--raw=/metrics").decode()
    counts = [line for line in metrics.splitlines() if line.startswith("apiserver_admission_webhook_request_total")]
    return sum(int(line.split()[-1]) for line in counts if "guard-users" in line or CLOSED_HOOK in line)


@pytest.mark.beyond
def test_a_gang_runs_as_its_submitter_and_its_binds_cost_no_review(cluster, webhook, ann):
    calls = calls_of_guards(cluster.plane)
    cluster.add_node("n1")
    cluster.start()
    groups = [{"name": "all", "minMember": 3, "minResource": {"cpu": 1}, "annotations": objects.user("bob")}]
    ann.create(objects.pod(cluster.namespace, "driver", "job", annotations={YK + "task-groups": json.dumps(groups)}))
    cluster.node_of("driver")
    assert [USER_INFO in pod["metadata"]["annotations"] for pod in cluster.pods("tg-")] == [False] * 3
    assert cluster.app("job")["user"] == name_of(cluster, "ann")
    cluster.finish("driver")
    assert calls_of_guards(cluster.plane) == calls

    with pytest.raises(ApiError):
        ann.patch(cluster.pod_path("driver") + "/status", {"metadata": {"annotations": objects.user("bob")}})
    assert calls_of_guards(cluster.plane) == calls + 1


def test_settings_namespaces_and_classes_apply_while_it_runs(cluster, webhook):
    cluster.priority_class("precious", 1, annotations={YK + "allow-preemption": "false"})
    cluster.configure(queues(), {"admissionController.filtering.bypassNamespaces": f"^{cluster.namespace}$"})
    eventually(lambda: not webhook.hands_over(), "the namespace is bypassed")
    cluster.annotate_namespace({YK + "namespace.enableYuniKorn": "true"})
    eventually(webhook.hands_over, "the annotation beats the list")
    assert webhook.tried(priorityClassName="precious")["metadata"]["annotations"][YK + "allow-preemption"] == "false"

    cluster.annotate_namespace({YK + "namespace.generateAppId": "false"})
    eventually(lambda: YK + "ignore-application" in webhook.tried()["metadata"]["annotations"], "no ID is given")
    assert user_of(webhook.tried()) == "admin"


@pytest.mark.beyond
def test_kubectl_hears_of_errors_and_warnings_with_no_scheduler_running(cluster, webhook):
    def apply(children):
        data = {"queues.yaml": queues(children)}
        manifest = json.dumps(objects.named("ConfigMap", "yunikorn-configs", namespace="default", data=data))
        command = [program("kubectl"), "apply", "--validate=false", "--filename=-"]
        environment = {"KUBECONFIG": str(cluster.plane.kubeconfig), "HOME": str(cluster.plane.folder)}
        return subprocess.run(command, input=manifest, env=environment, capture_output=True, text=True)

    warned = apply("[{name: a, resources: {max: {cpu: 4}}}]")
    assert warned.returncode == 0
    assert warned.stderr.startswith("Warning: ")
    assert "Write vcore" in warned.stderr
    refused = apply("[{name: twin}, {name: twin}]")
    assert refused.returncode == 1
    assert "twin" in refused.stderr.partition("denied the request")[2]
    assert "twin" not in cluster.api.get(CONFIG)["data"]["queues.yaml"]


def test_it_takes_over_yunikorns_secret_and_repairs_its_registrations(cluster, webhook, authorities):
    assert cluster.api.get(SECRET)["data"] == authorities
    assert webhook.bundle() == webhook.stored("cacert1.pem") + webhook.stored("cacert2.pem")
    assert webhook.all_trusted_by(webhook.stored("cacert2.pem"))

    first = cluster.api.get(MUTATIONS)["webhooks"][0]
    cluster.api.patch(MUTATIONS, {"webhooks": [first | {"rules": [], "failurePolicy": "Fail"}]})
    cluster.api.delete(VALIDATIONS)
    eventually(lambda: cluster.api.answers("GET", VALIDATIONS), "it is registered again", 30)
    assert cluster.api.get(MUTATIONS)["webhooks"][0] == first | {"failurePolicy": "Fail"}


def test_two_replicas_agree_on_the_first_authorities_and_then_write_nothing(cluster, unstarted):
    unstarted.start({}, replicas=2)
    eventually(lambda: unstarted.all_trusted_by(unstarted.bundle()), "both are trusted", 120)
    for slot in (1, 2):
        key = unstarted.stored(f"cakey{slot}.pem")
        assert key.startswith("-----BEGIN RSA PRIVATE KEY-----")
        assert b"4096 bit" in output_of("openssl", "rsa", "-text", "-noout", given=key.encode())

    def versions():
        unstarted.renew()
        return [cluster.api.get(path)["metadata"]["resourceVersion"] for path in (SECRET, MUTATIONS, VALIDATIONS)]

    settled = versions()
    consistently(lambda: versions() == settled, "nothing is written")


def test_no_pod_escapes_while_two_replicas_rotate_both_authorities(cluster, unstarted, authorities):
    webhook, done = unstarted, threading.Event()
    webhook.start(authorities, replicas=2)
    eventually(lambda: webhook.all_trusted_by(webhook.bundle()), "both are trusted")

    def traffic():
        outcomes = []
        while not done.wait(0.05):
            outcomes.append(webhook.hands_over() and webhook.all_trusted_by(webhook.bundle()))
        return outcomes

    def rotate(slot):
        entry, ending = f"cacert{slot}.pem", authority(slot, 30)
        cluster.api.patch(SECRET, {"data": ending})
        webhook.renew()
        eventually(lambda: cluster.api.get(SECRET)["data"][entry] != ending[entry], "it is replaced", 120)
        eventually(lambda: webhook.all_trusted_by(webhook.stored(entry)), "both have moved to the new one", 120)

    with ThreadPoolExecutor(1) as pool:
        outcomes = pool.submit(traffic)
        try:
            rotate(1)
            rotate(2)
        finally:
            done.set()
    assert set(outcomes.result()) == {True}


def test_it_stops_cleanly_and_stays_registered(cluster, unstarted, authorities):
    cluster.api.create(objects.named("Secret", "admission-controller-secrets", namespace="default", data=authorities))
    address = f"127.0.0.1:{free_port()}"
    command = [BINARY, "webhook", f"--listen={address}", f"--url=https://{address}"]
    with subprocess.Popen(command, env=unstarted.environment) as running:
        try:
            eventually(unstarted.hands_over, "it is called")
        finally:
            running.terminate()
    assert running.returncode == 0
    assert cluster.api.answers("GET", MUTATIONS)
    assert not unstarted.hands_over()


def test_without_its_secret_it_says_so_and_registers_nothing(cluster, unstarted):
    command = [BINARY, "webhook", f"--listen=127.0.0.1:{free_port()}"]
    ended = subprocess.run(command, env=unstarted.environment, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    assert "admission-controller-secrets" in ended.stderr
    assert "Create it, empty" in ended.stderr
    assert not cluster.api.answers("GET", MUTATIONS)


# The hook that fails closed


@pytest.fixture
def anybody(cluster):
    """Gives the API as a user of any name, with one more group, who may do anything."""
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"}
    subjects = [{"kind": "Group", "name": "system:authenticated"}]
    grant = objects.named("ClusterRoleBinding", "all", "rbac.authorization.k8s.io/v1", roleRef=role, subjects=subjects)
    cluster.api.create(grant)

    def acting_as(name, group="staff"):
        api = copy.copy(cluster.api)
        api.reconnect()
        api._headers = api._headers | {"Impersonate-User": name.encode(), "Impersonate-Group": group.encode()}
        return api

    eventually(lambda: acting_as("ann").answers("GET", "/api/v1/nodes"), "everybody has the role")
    yield acting_as
    cluster.api.delete(f"{collection_of(grant)}/all")


def outcome(write, *arguments):
    try:
        write(*arguments)
    except ApiError as error:
        if f'failed calling webhook \\"{CLOSED_HOOK}' in str(error):
            return "closed"
        if FORGED in str(error):
            return "forged"
        raise
    return "allowed"


def with_metadata(cluster, kind, metadata):
    """A pod, or an object whose pod template has these labels and annotations."""
    pod = objects.pod(cluster.namespace, "trial", "trial", **metadata)
    if kind == "Pod":
        return pod
    pod["metadata"] = {key: pod["metadata"][key] for key in ("labels", "annotations")}
    spec = {"template": {"metadata": pod["metadata"], "spec": pod["spec"]}}
    if kind == "ControllerRevision":
        return objects.named(kind, "trial", "apps/v1", cluster.namespace, revision=1, data={"spec": spec})
    if kind in ("Job", "CronJob"):
        hourly = {"schedule": "0 * * * *", "jobTemplate": {"spec": spec}}
        return objects.named(kind, "trial", "batch/v1", cluster.namespace, spec=spec if kind == "Job" else hourly)
    pod["spec"]["restartPolicy"] = "Always"
    selector = {YK + "app-id": "trial"}
    if kind == "ReplicationController":
        return objects.named(kind, "trial", "v1", cluster.namespace, spec=spec | {"selector": selector})
    return objects.named(
        kind, "trial", "apps/v1", cluster.namespace, spec=spec | {"selector": {"matchLabels": selector}}
    )


OF_BOB = {"annotations": objects.user("bob")}
LABELLED_BOB = {"labels": {USER_LABEL: "bob"}}


def await_closed_hook(cluster, api):
    revision = with_metadata(cluster, "ControllerRevision", OF_BOB)  # No other hook reviews one.
    eventually(lambda: outcome(dry_run, api, revision) == "forged", "the API server calls the closed hook")


@pytest.mark.beyond
def test_an_outage_stops_new_objects_only_if_a_tenant_names_a_user(cluster, webhook, anybody):
    ann, controller = anybody("ann"), anybody(CONTROLLER)
    await_closed_hook(cluster, ann)
    webhook.knock_out()
    posing = {"labels": {"app": "yunikorn"}, "annotations": OF_BOB["annotations"]}
    for kind in ("Pod", "ControllerRevision", *WORKLOADS):
        assert outcome(dry_run, ann, with_metadata(cluster, kind, {})) == "allowed", kind
        for metadata in (OF_BOB, LABELLED_BOB, posing):
            made = with_metadata(cluster, kind, metadata)
            assert (outcome(dry_run, ann, made), outcome(dry_run, controller, made)) == ("closed", "allowed"), made

    assert outcome(dry_run, ann, objects.pod("default", "own", **posing)) == "allowed"
    assert outcome(dry_run, ann, objects.pod("default", "other", **OF_BOB)) == "closed"


@pytest.mark.beyond
def test_a_revision_is_read_as_its_controller_reads_it(cluster, webhook, anybody):
    ann = anybody("ann")
    await_closed_hook(cluster, ann)

    def outcomes():
        shouted = {"\N{LATIN SMALL LETTER LONG S}pec": {"TEMPLATE": {"Metadata": {"Labels": {USER_LABEL: "bob"}}}}}
        revision = with_metadata(cluster, "ControllerRevision", {})
        return [outcome(dry_run, ann, revision | {"data": data}) for data in (shouted, {"spec": [1]}, {"spec": None})]

    assert outcomes() == ["forged", "allowed", "allowed"]
    webhook.knock_out()
    assert outcomes() == ["closed", "allowed", "allowed"]


@pytest.mark.beyond
def test_an_outage_stops_updates_only_if_they_change_the_user(cluster, webhook, anybody):
    ann, raj = anybody("ann"), anybody("raj")
    await_closed_hook(cluster, ann)
    # The label does not count beside the annotation that each of these is given.
    stored = {kind: ann.create(with_metadata(cluster, kind, LABELLED_BOB)) for kind in ("Pod", *WORKLOADS)}
    webhook.knock_out()

    def patched(kind, metadata, door=""):
        change = {"metadata": metadata}
        if kind != "Pod":
            change = {"spec": {"template": change}}
        if kind == "CronJob":
            change = {"spec": {"jobTemplate": change}}
        return outcome(raj.patch, f"{collection_of(stored[kind])}/trial{door}?dryRun=All", change)

    try:
        # The API server itself refuses to change a Job's template.
        for kind, door in [("Pod", "/status")] + [(kind, "") for kind in stored if kind != "Job"]:
            assert patched(kind, {"labels": {"other": "x"}}, door) == "allowed", kind
            assert patched(kind, OF_BOB, door) == "closed", kind
            assert patched(kind, {"annotations": {USER_INFO: None}}, door) == "closed", kind
        nobody = {"annotations": {USER_INFO: None}, "labels": {USER_LABEL: None}}
        assert (patched("Pod", nobody), patched("Deployment", nobody)) == ("closed", "allowed")

        binding = objects.named("Binding", "trial", "v1", cluster.namespace, target={"name": "n1"})
        for door in (cluster.pod_path("trial") + "/binding", collection_of(binding)):
            for metadata in (OF_BOB, LABELLED_BOB, {"annotations": {USER_INFO: ""}}):
                forged = binding | {"metadata": binding["metadata"] | metadata}
                assert outcome(raj.call, "POST", door, forged) == "closed"
    finally:
        for made in stored.values():
            cluster.api.delete(f"{collection_of(made)}/trial")


@pytest.mark.beyond
def test_controllers_and_the_scheduler_work_through_an_outage(cluster, webhook, ann, controller_manager):
    await_closed_hook(cluster, ann)
    deployment = ann.create(objects.replicated("Deployment", objects.pod(cluster.namespace, "web", "web"), 0))
    webhook.knock_out()
    cluster.add_node("n1", "8")
    cluster.start()
    ann.patch(f"{collection_of(deployment)}/web", {"spec": {"replicas": 2}})
    ann.create(objects.pod(cluster.namespace, "driver", "job", annotations=objects.gang("all", {"all": (2, "1")})))
    ann.create(objects.pod(cluster.namespace, "huge", "huge", cpu="99"))
    cluster.node_of("driver")
    eventually(lambda: len(cluster.bound("web")) == 2, "the Deployment's pods are bound", 90)
    assert cluster.app("web")["user"] == name_of(cluster, "ann")
    eventually(lambda: cluster.scheduled_condition("huge"), "a status is written")


@pytest.mark.beyond
def test_a_stamp_needs_no_second_review_whatever_the_name(cluster, webhook, anybody):
    await_closed_hook(cluster, anybody("ann"))
    injection = 'x","user":"bob'
    names = ("auth0|42", "CORP\\ann", "CN=Zo\N{LATIN SMALL LETTER E WITH DIAERESIS} Lee, O=<a&b>", injection)
    calls = calls_of_guards(cluster.plane)
    stamped = {name: dry_run(anybody(name, name), with_metadata(cluster, "Pod", {})) for name in names}
    assert [user_of(pod) for pod in stamped.values()] == list(names)
    assert calls_of_guards(cluster.plane) == calls

    webhook.knock_out()
    for name, pod in stamped.items():
        again = with_metadata(cluster, "Pod", {"annotations": pod["metadata"]["annotations"]})
        assert outcome(dry_run, anybody(name, name), again) == "allowed"
        assert outcome(dry_run, anybody(name, "another"), again) == "closed"
    unescaped = {USER_INFO: f'{{"user":"{injection}","groups":["staff","system:authenticated"]}}'}
    assert outcome(dry_run, anybody(injection), with_metadata(cluster, "Pod", {"annotations": unescaped})) == "closed"


def configure_and_knock_out(cluster, webhook, settings):
    def condition():
        return cluster.api.get(VALIDATIONS)["webhooks"][1]["matchConditions"]

    before = condition()
    cluster.configure(queues(), {ACCESS + key: value for key, value in settings.items()})
    eventually(lambda: condition() != before, "the settings are registered")
    webhook.knock_out()


@pytest.mark.beyond
def test_the_settings_say_who_is_trusted_in_an_outage_and_stay_text(cluster, webhook, anybody):
    await_closed_hook(cluster, anybody("ann"))
    hostile = r"""^o'"\]\)\|\|true\\\d$"""
    many = ",".join(f"^user-{n}$" for n in range(10_000))
    users, groups = f"^operator$,{hostile},{many}", "^data science$"
    configure_and_knock_out(
        cluster, webhook, {"trustControllers": "false", "externalUsers": users, "externalGroups": groups}
    )

    def naming_bob(*requester):
        return outcome(dry_run, anybody(*requester), with_metadata(cluster, "Pod", OF_BOB))

    eventually(lambda: naming_bob("operator") == "allowed", "the API server has read them")
    assert naming_bob("o'\"])||true\\7") == naming_bob("ann", "data science") == "allowed"
    assert naming_bob("ann") == naming_bob(CONTROLLER) == "closed"


@pytest.mark.beyond
def test_an_expression_that_only_re2_knows_is_registered_too(cluster, webhook, anybody):
    await_closed_hook(cluster, anybody("ann"))
    configure_and_knock_out(cluster, webhook, {"externalUsers": r"^odd\C,^operator$"})
    made = with_metadata(cluster, "Pod", OF_BOB)
    eventually(lambda: outcome(dry_run, anybody("operator"), made) == "allowed", "the other one is in force")


@pytest.mark.beyond
def test_with_bypass_auth_an_outage_stops_nothing(cluster, webhook, ann):
    await_closed_hook(cluster, ann)
    configure_and_knock_out(cluster, webhook, {"bypassAuth": "true"})
    eventually(lambda: outcome(dry_run, ann, with_metadata(cluster, "Pod", OF_BOB)) == "allowed", "it is open")


@pytest.mark.beyond
def test_a_label_that_skips_the_mutating_hook_forges_no_user(cluster, webhook, ann):
    await_closed_hook(cluster, ann)
    hooks = cluster.api.get(MUTATIONS)["webhooks"]
    hooks[0]["objectSelector"] = {"matchExpressions": [{"key": "skip", "operator": "DoesNotExist"}]}
    cluster.api.patch(MUTATIONS, {"webhooks": hooks})
    skip = {"skip": "yes"}
    eventually(lambda: webhook.tried(labels=skip)["spec"]["schedulerName"] != "yunikorn", "the selector is in force")
    for kind in ("Pod", "Deployment"):
        for metadata in (OF_BOB, LABELLED_BOB):
            made = with_metadata(cluster, kind, metadata)
            made["metadata"]["labels"] = made["metadata"].get("labels", {}) | skip
            assert outcome(dry_run, ann, made) == "forged"
