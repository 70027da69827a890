"""The Helm chart under the real helm: installed, put in place of a stand-in for YuniKorn's chart, and rolled back."""

import base64
import json
import shlex
import subprocess
import threading

import pytest
import yaml

from kit import objects
from kit.api import ApiError
from kit.chart_pods import is_ready
from kit.cluster import queues
from kit.control_plane import program
from kit.controllers import controllers
from kit.groups import CHART_KEYS, Groups, crd_path, is_served, remove_crd
from kit.helm import CHART, CommandError, await_roles, kubectl
from kit.kubelet import SLOW_EXIT
from kit.objects import COSCHEDULING, VOLCANO
from kit.process import Process, consistently, eventually
from releasing import SCHEDULER, STAND_IN, WEBHOOK, Release, container_of

YUNIKORN, ALICORN, OUR_WEBHOOK = "yunikorn-scheduler-k8s", "alicorn-scheduler", "alicorn-webhook"
QUEUES = queues("[{name: default, resources: {max: {vcore: 2}}}]")
SECRET = "admission-controller-secrets"
API_SERVICE = "/apis/apiregistration.k8s.io/v1/apiservices/v1.visibility.alicorn"
INGRESS = {"enabled": True, "hosts": [{"host": "queues.example.com"}]}
OLD_VALUES = {
    "yunikornDefaults": {"queues.yaml": QUEUES},
    "image": {"repository": "mirror/yunikorn", "tag": "scheduler-1.9.0"},
    "serviceAccount": "yunikorn-admin",
    "goMemoryLimitPercentage": 80,
}
BOTH_CRDS = {"alicorn": {"podGroupCRDs": {"coscheduling": True, "volcano": True}}}
# A release keeps the way of applying that installed it, and Helm 3 knew only the client's.
SERVER_SIDE, CLIENT_SIDE = "--server-side=true", "--server-side=false"


@pytest.fixture
def release(cluster, tmp_path):
    made = Release(cluster, tmp_path, shlex.split(cluster.command)[0])
    yield made
    made.remove()


@pytest.fixture
def rollouts(cluster, release):
    """Three nodes, the Deployment controller, and the default scheduler, which places the release's own pods."""
    for name in ("n1", "n2", "n3"):
        cluster.add_node(name, "8")
    flags = [f"--kubeconfig={cluster.plane.kubeconfig}", "--leader-elect=false", "--secure-port=0"]
    placer = Process([program("kube-scheduler"), *flags], cluster.plane.folder / "kube-scheduler.log")
    try:
        with controllers(cluster.plane, "deployment", "replicaset"):
            yield
    finally:
        placer.kill()


class History:
    """What the release's pods were after each change, however briefly."""

    def __init__(self, release):
        self._states = []
        listed = release.api.get(release.path("pods"))
        changes = f"{release.path('pods')}?watch=1&timeoutSeconds=280&resourceVersion="
        self._changes = release.api.watch(changes + listed["metadata"]["resourceVersion"])
        threading.Thread(target=self._follow, args=[listed["items"]], daemon=True).start()

    def _follow(self, first):
        pods = {pod["metadata"]["name"]: pod for pod in first}
        for event in map(json.loads, self._changes):
            pods[event["object"]["metadata"]["name"]] = event["object"]
            if event["type"] == "DELETED":
                del pods[event["object"]["metadata"]["name"]]
            self._states.append(list(pods.values()))

    def counts(self, matches):
        return [sum(map(matches, pods)) for pods in self._states]


def is_answering_webhook(pod):
    metadata = pod["metadata"]
    return metadata["labels"]["component"] == WEBHOOK and is_ready(pod) and "deletionTimestamp" not in metadata


def pod_spec(rendered, deployment):
    return rendered["Deployment", deployment]["spec"]["template"]["spec"]


def stays_untouched(cluster, release, name):
    """A pod that fits and one that does not: a scheduler at work would bind the first and report on the second."""
    made = [cluster.submit(name, name), cluster.submit(f"{name}-huge", f"{name}-huge", cpu="99")]
    events = f"/api/v1/namespaces/{cluster.namespace}/events"

    def untouched():
        assert all(map(is_ready, release.pods(ALICORN)))
        assert not [event for event in cluster.api.items(events) if event["involvedObject"]["name"].startswith(name)]
        return release.kubelet.running and [cluster.pod(pod["metadata"]["name"]) for pod in made] == made

    consistently(untouched, "Alicorn is Ready and writes nothing", 4)


def schedules(cluster, release, name):
    eventually(lambda: release.kubelet.sync() and cluster.pod(name)["spec"].get("nodeName"), f"{name} is bound", 40)


def end_yunikorn(release):
    (pod,) = release.pods(YUNIKORN)
    release.api.delete(release.path("pods", pod["metadata"]["name"]))


# A new release


def test_two_replicas_run_in_a_restricted_namespace_and_schedule(cluster, release, rollouts):
    restricted = {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}
    cluster.api.patch(f"/api/v1/namespaces/{release.namespace}", restricted)
    release.kubelet.real = {ALICORN}
    release.install(values={"admissionController": {"hostNetwork": False}, "yunikornDefaults": {"queues.yaml": QUEUES}})
    release.settles_at([ALICORN] * 2 + [OUR_WEBHOOK] * 2)
    cluster.submit_many("app", 3)
    cluster.settles_at("app", 2)
    for replica in release.kubelet.running.values():
        cluster.port = replica.port
        assert cluster.queue("root.default")["allocatedResource"]["vcore"] == 2000
    for pod in release.kubelet.sync():
        assert pod["spec"]["containers"][0]["securityContext"]["readOnlyRootFilesystem"]


def test_the_webhook_runs_as_its_account_and_registers_itself(cluster, release, rollouts):
    release.kubelet.real = {OUR_WEBHOOK}
    registered = [
        f"/apis/admissionregistration.k8s.io/v1/{kind}ingwebhookconfigurations/{WEBHOOK}-{kind}ions"
        for kind in ("mutat", "validat")
    ]
    try:
        release.install(values={"admissionController": {"replicaCount": 1}})
        release.await_ready(OUR_WEBHOOK, 1)
        eventually(lambda: all(cluster.api.answers("GET", path) for path in registered), "it is registered", 60)
        authority = base64.b64decode(release.get("secrets", SECRET)["data"]["cacert1.pem"])
        for path in registered:
            target = cluster.api.get(path)["webhooks"][0]["clientConfig"]
            assert authority in base64.b64decode(target["caBundle"])
            assert target["service"]["namespace"] == release.namespace
            assert release.get("services", target["service"]["name"])["spec"]["ports"][0]["port"] == 443
            assert target["service"]["port"] == 443
    finally:
        release.kubelet.stop()
        for path in registered:
            cluster.api.delete(path)


def test_the_accounts_have_no_more_than_they_need(cluster, release):
    release.install()

    def may(account, verb, resource, namespace=release.namespace, **more):
        await_roles(cluster.plane, release.namespace, account)
        user = f"system:serviceaccount:{release.namespace}:{account}"
        return cluster.plane.allows(user, verb, resource, namespace, **more)

    leases, hooks = {"group": "coordination.k8s.io"}, {"group": "admissionregistration.k8s.io"}
    assert may(ALICORN, "update", "pods", "default", subresource="finalizers")
    assert may(ALICORN, "update", "leases", name="alicorn", **leases)
    assert not may(ALICORN, "update", "leases", name="kube-scheduler", **leases)
    assert not may(ALICORN, "get", "secrets", name=SECRET)
    assert not may(ALICORN, "list", "configmaps", "default")
    assert not may(ALICORN, "get", "configmaps", "kube-system", name="kubeadm-config")
    for verb in ("get", "create", "patch"):
        for name in ("alicorn-usage", "alicorn-usage-week-00", "alicorn-usage-week-63", "alicorn-usage-damaged-7"):
            assert may(ALICORN, verb, "configmaps", name=name)
        assert not may(ALICORN, verb, "configmaps", name="yunikorn-configs")
    assert not may(ALICORN, "create", "configmaps")
    assert not may(ALICORN, "delete", "configmaps", name="alicorn-usage")
    assert not may(ALICORN, "create", "apiservices", "", group="apiregistration.k8s.io")
    assert not may(ALICORN, "update", "apiservices", "", name="v1.apps", group="apiregistration.k8s.io")
    assert not may(ALICORN, "patch", "pods", "default")
    assert may(ALICORN, "patch", "podgroups", "default", group="scheduling.volcano.sh")
    assert not may(ALICORN, "delete", "podgroups", "default", group="scheduling.volcano.sh")
    assert may(ALICORN, "watch", "podgroups", "", group="scheduling.x-k8s.io")
    assert not may(ALICORN, "patch", "podgroups", "default", group="scheduling.x-k8s.io")
    assert may(ALICORN, "watch", "jobs", "", group="batch")
    assert may(ALICORN, "patch", "resourceclaims", "", group="resource.k8s.io", subresource="binding")
    assert not may(ALICORN, "patch", "jobs", "default", group="batch")
    assert may(OUR_WEBHOOK, "update", "secrets", name=SECRET)
    assert not may(OUR_WEBHOOK, "get", "secrets", name="another")
    assert not may(OUR_WEBHOOK, "update", "mutatingwebhookconfigurations", "", name="another", **hooks)
    assert not may(OUR_WEBHOOK, "list", "pods", "default")


def test_the_api_server_accepts_every_option(cluster, release):
    cluster.define("monitoring.coreos.com", "v1", "ServiceMonitor")
    options = {"flowSchema": True, "ldapSecret": "directory", "env": [{"name": "DISABLE_RESERVATION", "value": "true"}]}
    options["serviceMonitor"] = {"enabled": True, "labels": {"release": "prometheus"}}
    hosts = [
        {"host": "a.example.com", "paths": ["/ws", {"path": "/x", "pathType": "Exact"}]},
        {"host": "b.example.com"},
    ]
    ingress = {"enabled": True, "hosts": hosts, "tls": [{"hosts": ["a.example.com"], "secretName": "tls"}]}
    release.install(values={"alicorn": options, "ingress": ingress, "service": {"port": 80, "portWeb": 81}})

    def listed(group, plural):
        return cluster.api.items(f"/apis/{group}/v1/namespaces/{release.namespace}/{plural}")

    service = release.get("services", "yunikorn-service")
    assert [(port["port"], port["targetPort"]) for port in service["spec"]["ports"]] == [(80, "http1"), (81, "http2")]
    (monitor,) = listed("monitoring.coreos.com", "servicemonitors")
    assert monitor["metadata"]["labels"]["release"] == "prometheus"
    secure = release.get("services", "alicorn-api")
    assert monitor["spec"]["selector"]["matchLabels"].items() <= secure["metadata"]["labels"].items()
    assert not monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    (endpoint,) = monitor["spec"]["endpoints"]
    assert (endpoint["port"], endpoint["path"]) == (secure["spec"]["ports"][0]["name"], "/ws/v1/metrics")
    token = release.get("secrets", endpoint["authorization"]["credentials"]["name"])
    assert release.get("serviceaccounts", token["metadata"]["annotations"]["kubernetes.io/service-account.name"])
    assert release.get("secrets", endpoint["tlsConfig"]["ca"]["secret"]["name"])
    (rules,) = [found["spec"]["rules"] for found in listed("networking.k8s.io", "ingresses")]
    assert [
        (path["path"], path["pathType"], path["backend"]["service"]["port"]["number"])
        for rule in rules
        for path in rule["http"]["paths"]
    ] == [("/ws", "Prefix", 81), ("/x", "Exact", 81), ("/", "Prefix", 81)]
    assert [budget["spec"]["selector"] for budget in listed("policy", "poddisruptionbudgets")] == [
        release.spec(name)["selector"] for name in (SCHEDULER, WEBHOOK)
    ]
    pod = release.spec(SCHEDULER)["template"]["spec"]
    assert pod["volumes"][0]["secret"]["secretName"] == "directory"
    assert pod["containers"][0]["volumeMounts"][0]["mountPath"] == "/run/secrets/ldap"
    assert pod["containers"][0]["env"][-1] == options["env"][0]
    for level in ("leader-election", "workload-high"):
        path = f"/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/alicorn-{level}-{release.namespace}"
        conditions = eventually(lambda path=path: cluster.api.get(path)["status"].get("conditions"), "it is judged")
        assert [(found["type"], found["status"]) for found in conditions] == [("Dangling", "False")]


def test_the_chart_has_the_binarys_version(cluster):
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    said = subprocess.check_output([shlex.split(cluster.command)[0], "--version"], text=True)
    assert said.split() == ["alicorn", chart["version"]] == ["alicorn", chart["appVersion"]]


@pytest.mark.parametrize("tag", ["0.2.0-rc1", 20240131])
def test_one_image_serves_both_deployments(release, tag):
    rendered = release.render({"alicorn": {"image": {"repository": "mirror:5000/alicorn", "tag": tag}}})
    for name in (SCHEDULER, WEBHOOK):
        assert pod_spec(rendered, name)["containers"][0]["image"] == f"mirror:5000/alicorn:{tag}"


# The PodGroup CRDs


@pytest.fixture
def no_crds(cluster):
    for api in CHART_KEYS:
        remove_crd(cluster.plane, api)
    yield
    for api in CHART_KEYS:
        remove_crd(cluster.plane, api)


def await_served(cluster, *apis):
    eventually(lambda: all(is_served(cluster.plane, api) for api in apis), f"{apis} are served")


def test_each_crd_is_installed_only_when_asked_for_and_also_by_an_upgrade(cluster, no_crds, release):
    def installed():
        return [api for api in CHART_KEYS if cluster.api.answers("GET", crd_path(api))]

    release.install(chart=STAND_IN)
    release.upgrade("--reuse-values")
    assert installed() == []
    release.upgrade("--reuse-values", "--set=alicorn.podGroupCRDs.volcano=true")
    assert installed() == [VOLCANO]
    assert "belongs to something else" not in release.upgrade(values=BOTH_CRDS)
    assert installed() == [COSCHEDULING, VOLCANO]


def test_the_crds_have_the_defaults_and_the_status_that_operators_expect(cluster, no_crds, release):
    def create(api, minimum, **spec):
        group = objects.pod_group(api, cluster.namespace, "job", minimum, **spec)
        return cluster.api.create({**group, "status": {"phase": "Pending"}})

    release.install(values=BOTH_CRDS)
    await_served(cluster, COSCHEDULING, VOLCANO)
    spec = {"minResources": {"cpu": 2, "memory": "1Gi"}, "laterField": {"kept": True}}
    made = create(VOLCANO, 0, networkTopology={"highestTierAllowed": 1}, subGroupPolicy=[{"name": "a"}], **spec)
    assert made["status"] == {"phase": "Pending"}
    assert made["spec"] == {
        **spec,
        "minMember": 0,
        "queue": "default",
        "networkTopology": {"highestTierAllowed": 1, "mode": "hard"},
        "subGroupPolicy": [{"name": "a", "subGroupSize": 1}],
    }

    with pytest.raises(ApiError, match="minMember"):
        create(COSCHEDULING, 0)
    made = create(COSCHEDULING, 1, scheduleTimeoutSeconds=0, **spec)
    assert made["spec"] == {**spec, "minMember": 1, "scheduleTimeoutSeconds": 0}
    path = Groups(cluster, COSCHEDULING).path("job")
    assert cluster.api.patch(f"{path}/status", {"status": {"running": 1}})["status"] == {"running": 1}


@pytest.mark.parametrize("applying", [SERVER_SIDE, CLIENT_SIDE])
def test_pod_groups_outlive_every_change_to_the_release(cluster, no_crds, release, applying):
    release.install(applying, values=BOTH_CRDS)
    await_served(cluster, COSCHEDULING, VOLCANO)
    made = {api: Groups(cluster, api).declare("job", 2) for api in CHART_KEYS}
    for change in (
        lambda: release.upgrade("--reuse-values"),
        lambda: release.upgrade("--reset-values"),
        lambda: release.upgrade(values=BOTH_CRDS),
        lambda: release.helm("uninstall", "yk"),
        lambda: release.install(applying, values=BOTH_CRDS),
    ):
        assert "belongs to something else" not in change()
        for api, group in made.items():
            assert "deletionTimestamp" not in cluster.api.get(crd_path(api))["metadata"]
            assert cluster.api.get(Groups(cluster, api).path("job")) == group


def test_a_crd_from_elsewhere_is_left_as_it_is(cluster, no_crds, release):
    cluster.define(*VOLCANO.split("/"), "PodGroup")
    theirs = cluster.api.get(crd_path(VOLCANO))
    notes = release.install(values=BOTH_CRDS)
    assert "podgroups.scheduling.volcano.sh belongs to something else" in notes
    assert "podgroups.scheduling.x-k8s.io" not in notes
    await_served(cluster, COSCHEDULING)
    release.upgrade(values=BOTH_CRDS)
    release.helm("uninstall", "yk")
    assert cluster.api.get(crd_path(VOLCANO)) == theirs


@pytest.mark.parametrize("applying", [SERVER_SIDE, CLIENT_SIDE])
def test_a_crd_that_is_applied_over_the_charts_stays_as_applied(cluster, no_crds, release, applying):
    release.install(applying, values=BOTH_CRDS)
    another = objects.definition(*VOLCANO.split("/"), "PodGroup")
    kubectl(cluster.plane, "apply", "--filename=-", given=json.dumps(another))
    theirs = cluster.api.get(crd_path(VOLCANO))["spec"]
    assert "podgroups.scheduling.volcano.sh belongs to something else" in release.upgrade(values=BOTH_CRDS)
    assert cluster.api.get(crd_path(VOLCANO))["spec"] == theirs


def test_an_upgrade_that_would_delete_the_crd_that_replaced_the_charts_is_refused(cluster, no_crds, release):
    release.install(values=BOTH_CRDS)
    remove_crd(cluster.plane, VOLCANO)
    cluster.define(*VOLCANO.split("/"), "PodGroup")
    groups = Groups(cluster, VOLCANO)
    group = groups.declare("job", 2)
    advice = "annotate crd podgroups.scheduling.volcano.sh helm.sh/resource-policy=keep"
    for values in (BOTH_CRDS, {"alicorn": {"replicas": 1}}):
        with pytest.raises(CommandError, match=f"would delete the CRD .* kubectl {advice}"):
            release.upgrade(values=values)
    kubectl(cluster.plane, *advice.split())
    release.upgrade(values=BOTH_CRDS)
    assert "deletionTimestamp" not in cluster.api.get(crd_path(VOLCANO))["metadata"]
    assert cluster.api.get(groups.path("job")) == group


# YuniKorn's values


def test_settings_stay_text_and_beat_the_deprecated_values(release):
    settings = {"event.ringBufferCapacity": 1000000, "service.disableGangScheduling": False, "odd": 'a: "b"\n{{ c }}'}
    values = {
        "yunikornDefaults": {**settings, "admissionController.filtering.bypassNamespaces": ""},
        "configuration": QUEUES,
        "placeHolderImage": "mirror/pause",
        "admissionController": {"processNamespaces": r"^a\d,^b", "bypassNamespaces": "^old$"},
    }
    assert release.render(values)["ConfigMap", "yunikorn-defaults"]["data"] == {
        "event.ringBufferCapacity": "1000000",
        "service.disableGangScheduling": "false",
        "odd": settings["odd"],
        "queues.yaml": QUEUES,
        "service.placeholderImage": "mirror/pause",
        "admissionController.filtering.processNamespaces": r"^a\d,^b",
        "admissionController.filtering.bypassNamespaces": "",
    }


def test_each_deployment_gets_its_own_placement(release):
    def placement(name):
        affinity = objects.on_node(name)
        return {"nodeSelector": {name: "true"}, "tolerations": [{"key": name}], "affinity": affinity}

    values = {**placement("a"), "priorityClassName": "high", "podLabels": {"team": "x", "app": "mine"}}
    rendered = release.render({**values, "admissionController": placement("b"), "imagePullSecrets": ["pull"]})
    assert pod_spec(rendered, SCHEDULER).items() >= {**placement("a"), "priorityClassName": "high"}.items()
    assert pod_spec(rendered, WEBHOOK).items() >= {**placement("b"), "imagePullSecrets": [{"name": "pull"}]}.items()
    labels = rendered["Deployment", SCHEDULER]["spec"]["template"]["metadata"]["labels"]
    assert labels == {"app": "yunikorn", "component": SCHEDULER, "release": "yk", "team": "x"}


def test_security_contexts_are_laid_over_ours_and_stay_valid(release):
    release.install(
        values={
            "podSecurityContext": {"runAsUser": 1000660000, "fsGroup": 7},
            "schedulerSecurityContext": {"readOnlyRootFilesystem": False, "capabilities": {"add": ["CHOWN"]}},
            "admissionContainerSecurityContext": {"runAsUser": 0, "privileged": True},
        }
    )
    scheduler, webhook = (release.spec(name)["template"]["spec"] for name in (SCHEDULER, WEBHOOK))
    assert scheduler["securityContext"].items() >= {"runAsUser": 1000660000, "fsGroup": 7, "runAsNonRoot": True}.items()
    assert scheduler["containers"][0]["securityContext"] == {
        "allowPrivilegeEscalation": False,
        "readOnlyRootFilesystem": False,
        "capabilities": {"add": ["CHOWN"], "drop": ["ALL"]},
    }
    assert not webhook["securityContext"]["runAsNonRoot"]
    assert webhook["containers"][0]["securityContext"]["privileged"]


def test_the_webhook_and_the_web_port_can_be_left_out(release):
    rendered = release.render({"embedAdmissionController": False, "enableWebService": False, "ingress": INGRESS})
    assert not [kind for kind, _ in rendered if kind == "Ingress"]
    assert "9889" not in json.dumps(pod_spec(rendered, SCHEDULER))
    assert not [name for _, name in rendered if "webhook" in name or "admission" in name]
    assert [port["port"] for port in rendered["Service", "yunikorn-service"]["spec"]["ports"]] == [9080]


# Upgrades and rollbacks


def test_turning_the_webhook_off_says_what_to_remove(release):
    assert "kubectl delete" not in release.install()
    notes = release.upgrade(values={"embedAdmissionController": False})
    assert f"kubectl delete validatingwebhookconfiguration {WEBHOOK}-validations" in notes


@pytest.mark.parametrize("applying", [SERVER_SIDE, CLIENT_SIDE])
@pytest.mark.parametrize("flag", ["--values", "", "--reuse-values", "--reset-then-reuse-values"])
def test_every_way_to_upgrade_keeps_what_is_stored_and_can_be_rolled_back(release, flag, applying):
    release.install(applying, chart=STAND_IN, values=OLD_VALUES)
    authorities = {"cacert1.pem": base64.b64encode(b"kept").decode()}
    release.api.patch(release.path("secrets", SECRET), {"data": authorities})
    before = {name: release.spec(name) for name in (SCHEDULER, WEBHOOK)}

    def stored():
        hooks = [
            release.get(kind, name) for kind in ("serviceaccounts", "roles") for name in ("yunikorn-admin", WEBHOOK)
        ]
        service = release.get("services", "yunikorn-service")["spec"]
        ports = [(port["name"], port["port"]) for port in service["ports"]]
        data = [release.get("secrets", SECRET)["data"], release.get("configmaps", "yunikorn-defaults")["data"]]
        return hooks, service["clusterIP"], service["selector"], ports, data

    kept = stored()
    image = "mirror/alicorn" if flag else "alicorn"
    if flag == "--values":
        notes = release.upgrade(f"--set=alicorn.image.repository={image}", values=OLD_VALUES)
    else:
        notes = release.upgrade(flag, f"--set=alicorn.image.repository={image}") if flag else release.upgrade()
    assert "ignored: image, " in notes
    assert "serviceAccount" in notes
    assert "goMemoryLimitPercentage" in notes
    assert stored() == kept
    for name, ours in ((SCHEDULER, ALICORN), (WEBHOOK, OUR_WEBHOOK)):
        pod = release.spec(name)["template"]["spec"]
        assert [(found["name"], found["image"].split(":")[0]) for found in pod["containers"]] == [(ours, image)]
        assert pod["serviceAccountName"] == ours

    release.upgrade("--reuse-values")
    assert release.spec(SCHEDULER)["replicas"] == 2
    assert release.api.answers("GET", API_SERVICE)

    release.roll_back()
    assert not release.api.answers("GET", API_SERVICE)
    assert {name: release.spec(name) for name in before} == before
    assert stored() == kept


@pytest.mark.parametrize("applying", [SERVER_SIDE, CLIENT_SIDE])
def test_an_upgrade_keeps_the_api_services_authorities_and_can_turn_it_off(release, applying):
    release.install(applying)
    kept = base64.b64encode(b"kept").decode()
    release.api.patch(API_SERVICE, {"spec": {"caBundle": kept}})
    release.api.patch(release.path("secrets", "alicorn-api-authorities"), {"data": {"ca.crt": kept}})
    release.upgrade("--set=alicorn.image.tag=2")
    assert release.api.get(API_SERVICE)["spec"]["caBundle"] == kept
    assert release.get("secrets", "alicorn-api-authorities")["data"] == {"ca.crt": kept}
    assert "apiservice" not in release.upgrade("--set=alicorn.apiService.enabled=false")
    assert not release.api.answers("GET", API_SERVICE)


def test_an_upgrade_with_an_ingress_waits_for_the_choice_on_the_open_port(release):
    key, values = "alicorn.rest.anonymous", {**OLD_VALUES, "ingress": INGRESS}
    release.install(chart=STAND_IN, values=values)
    with pytest.raises(CommandError, match=f"yunikorn-ingress .*Set the value {key} to true.* or to false"):
        release.upgrade("--set=alicorn.skipUpgradeChecks=true", values=values)
    with pytest.raises(CommandError, match=r"would lose queues\.yaml"):
        release.upgrade(f"--set={key}=true")
    for choice in ("false", "true"):
        release.upgrade(f"--set={key}={choice}", values=values)
        assert release.get("configmaps", "yunikorn-defaults")["data"] == {"queues.yaml": QUEUES, key: choice}
    release.upgrade(values={**values, "yunikornDefaults": {"queues.yaml": QUEUES, key: "true"}})
    release.upgrade(values=OLD_VALUES)

    backend = {"defaultBackend": {"service": {"name": "yunikorn-service", "port": {"number": 9889}}}}
    own = objects.named("Ingress", "by-hand", "networking.k8s.io/v1", release.namespace, spec=backend)
    release.api.create(own)
    with pytest.raises(CommandError, match="The Ingress by-hand leads to the scheduler"):
        release.upgrade(values=OLD_VALUES)
    release.api.create(objects.named("ConfigMap", "yunikorn-configs", namespace=release.namespace, data={key: "true"}))
    release.upgrade(values=OLD_VALUES)


def test_an_upgrade_that_has_lost_the_values_is_refused(release):
    release.install(chart=STAND_IN, values={**OLD_VALUES, "embedAdmissionController": False})
    for setting in ("alicorn.image.tag=1", r"yunikornDefaults.log\.level=DEBUG"):
        with pytest.raises(CommandError, match=r"yunikorn-defaults would lose queues.yaml.* -f"):
            release.upgrade("--set", setting)
    with pytest.raises(CommandError, match="YuniKorn runs without its admission webhook"):
        release.upgrade(values=OLD_VALUES)
    assert container_of(release.spec(SCHEDULER)["template"]) == YUNIKORN
    assert release.get("configmaps", "yunikorn-defaults")["data"] == {"queues.yaml": QUEUES}
    release.upgrade("--set", "alicorn.skipUpgradeChecks=true")
    assert "data" not in release.get("configmaps", "yunikorn-defaults")


def test_the_queues_outlive_an_uninstall_and_another_release_can_adopt_them(release):
    release.install(values=OLD_VALUES)
    release.helm("uninstall", "yk")
    with pytest.raises(CommandError, match=r"would lose queues\.yaml"):
        release.install()
    release.helm("install", "other", CHART, "--take-ownership", values=OLD_VALUES)
    release.helm("uninstall", "other")
    assert release.get("configmaps", "yunikorn-defaults")["data"] == {"queues.yaml": QUEUES}


def test_the_usage_store_outlives_an_upgrade_and_an_uninstall(release):
    release.install()
    stored = objects.named("ConfigMap", "alicorn-usage", namespace=release.namespace, data={"version": "1"})
    stored = release.api.create(stored)
    release.upgrade()
    release.helm("uninstall", "yk")
    assert release.get("configmaps", "alicorn-usage") == stored


@pytest.mark.parametrize("applying", [SERVER_SIDE, CLIENT_SIDE])
@pytest.mark.parametrize("host_network", [False, True], ids=["pod-network", "host-network"])
def test_a_rollout_never_has_two_yunikorns_or_no_webhook(release, rollouts, host_network, applying):
    values = {**OLD_VALUES, "hostNetwork": host_network}
    release.install(applying, chart=STAND_IN, values=values)
    release.settles_at([YUNIKORN, WEBHOOK])
    history = History(release)
    assert "run the same" in release.upgrade(values=values)
    release.settles_at([ALICORN, OUR_WEBHOOK, OUR_WEBHOOK])
    assert "run the same" not in release.upgrade(values=values)
    release.settles_at([ALICORN] * 2 + [OUR_WEBHOOK] * 2)
    assert min(history.counts(is_answering_webhook)) == 1  # Going back, YuniKorn's own Recreate leaves a gap.
    release.roll_back()
    release.settles_at([YUNIKORN, WEBHOOK])
    assert max(history.counts(lambda pod: container_of(pod) == YUNIKORN)) == 1


def test_alicorn_waits_for_yunikorn_on_the_way_in_and_yields_on_the_way_back(cluster, release, rollouts):
    values = {**OLD_VALUES, "embedAdmissionController": False}
    release.kubelet.real = {ALICORN}
    release.install(chart=STAND_IN, values={**values, "podLabels": {SLOW_EXIT: "yes"}})
    release.settles_at([YUNIKORN])

    release.upgrade(values=values)
    release.await_ready(ALICORN, 1)
    eventually(lambda: "deletionTimestamp" in release.pods(YUNIKORN)[0]["metadata"], "YuniKorn is terminating")
    stays_untouched(cluster, release, "first")
    assert not cluster.api.items(f"/apis/coordination.k8s.io/v1/namespaces/{release.namespace}/leases")
    end_yunikorn(release)
    schedules(cluster, release, "first")

    # A rollback deletes Alicorn's account, which alone would stop its writes. Keep it, to see Alicorn hold back.
    keep = {"metadata": {"annotations": {"helm.sh/resource-policy": "keep"}}}
    rbac = "/apis/rbac.authorization.k8s.io/v1"
    release.api.patch(release.path("serviceaccounts", ALICORN), keep)
    for kind in ("roles", "rolebindings"):
        release.api.patch(f"{rbac}/namespaces/{release.namespace}/{kind}/{ALICORN}", keep)
        release.api.patch(f"{rbac}/cluster{kind}/{ALICORN}-{release.namespace}", keep)
    release.kubelet.slow = {YUNIKORN}
    release.roll_back()
    eventually(
        lambda: [pod for pod in release.pods(YUNIKORN) if pod["status"]["phase"] == "Running"], "YuniKorn starts"
    )
    stays_untouched(cluster, release, "second")

    release.upgrade(values=values)
    eventually(lambda: "deletionTimestamp" in release.pods(YUNIKORN)[0]["metadata"], "YuniKorn is terminating again")
    end_yunikorn(release)
    schedules(cluster, release, "second")
    assert cluster.bound() == ["first", "second"]
