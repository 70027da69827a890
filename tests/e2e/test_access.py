"""Two tenants and an administrator, on every way in. The names of Bob's things, and of the queue file's, are marked."""

import base64
import contextlib
import json
import re
import signal
import time
import urllib.parse
from functools import partial

import pytest
from playwright.sync_api import expect

from accessing import API_SERVICE, AUTHORITIES, Installation, Replica, bearer, plain
from contract import DOCUMENT, checked
from kit import objects
from kit.api import PROXY
from kit.browser import chromium
from kit.cluster import queues
from kit.control_plane import make_certificate, make_client_certificate
from kit.fault_proxy import FaultProxy, cut, refuse
from kit.groups import KUEUE
from kit.kubelet import SLOW_EXIT
from kit.objects import gang, user
from kit.process import consistently, eventually

MARK = "zq"
QUEUES = queues(
    "[{name: shared, resources: {max: {vcore: 4}}, adminacl: zq-boss, properties: {owner: zq-boss},"
    "  limits: [{limit: zq, groups: [zq-group], maxapplications: 9}]},"
    " {name: greedy}, {name: owed, resources: {guaranteed: {example.com/slot: 2}}}]",
    root="submitacl: '*', properties: {preemption.delay: 1s}",
)
SLOT = {"cpu": "10m", "extra": {"example.com/slot": "1"}}
AS_ADMIN = {"X-Remote-User": "admin", "X-Remote-Group": "system:masters", "X-Alicorn-Principal": "*"}


@pytest.fixture(scope="module")
def authorities():
    """The Secret's data. Making them takes seconds, so each test leaves them to the next."""
    return {}


@pytest.fixture
def site(cluster, authorities):
    made = Installation(cluster)
    made.install(authorities)
    made.anns, made.bobs = cluster.namespace, f"zq-{cluster.namespace}"
    cluster.api.create(objects.named("Namespace", made.bobs))
    made.let_list("ann", "pods", made.anns)
    made.let_list("bob", "pods", made.bobs)
    cluster.add_node("n1", "16", labels={"rack": "zq-rack"}, extra={"example.com/slot": "2"})
    cluster.configure(QUEUES, {"note": "zq-setting"})
    yield made
    authorities.update(cluster.api.get(AUTHORITIES).get("data", {}))
    made.remove()


def submit_bobs(site, name, app, queue, annotations=None, **fields):
    fields["labels"] = {"zq-key": "zq-value", **fields.get("labels", {})}
    annotations = {**user("zq-bob", "zq-group"), **(annotations or {})}
    site.api.create(objects.pod(site.bobs, name, app, queue, annotations=annotations, **fields))
    return f"/api/v1/namespaces/{site.bobs}/pods/{name}"


def share_a_queue(site):
    """Bob has three of root.shared's four cores, Ann has one, and her pod job-1 waits."""
    cluster = site.cluster
    for n in range(3):
        submit_bobs(site, f"zq-pod-{n}", f"zq-job-{n % 2}", "root.shared")
    cluster.submit("job-0", "job", "root.shared", annotations=user("ann"))
    eventually(lambda: cluster.queue("root.shared").get("allocatedResource", {}).get("pods") == 4, "the queue is full")
    cluster.submit("job-1", "job", "root.shared", annotations=user("ann"))
    cluster.stays_pending("job-1", "queue-quota", seconds=0)


def meddle(site):
    """Each preempts the other, and Ann's gang waits for Bob's. He has a rejection, a pod group and a foreign pod."""
    cluster, slow = site.cluster, {SLOW_EXIT: "yes"}
    submit_bobs(site, "zq-lost", "zq-rejected", "root.nowhere")
    in_ring = {"labels": {KUEUE + "pod-group-name": "zq-ring"}, "annotations": {KUEUE + "pod-group-total-count": "2"}}
    submit_bobs(site, "zq-ring-0", None, "root.greedy", **in_ring)
    submit_bobs(site, "zq-foreign", None, None, schedulerName="other", nodeName="n1")
    cluster.submit("victim", "victim", "root.greedy", annotations=user("ann"), **SLOT, labels=slow)
    cluster.node_of("victim")
    blocker = submit_bobs(
        site, "zq-victim", "zq-victim", "root.greedy", **SLOT, labels=slow, priorityClassName="zq-high"
    )
    eventually(lambda: cluster.api.get(blocker)["spec"].get("nodeName"), "the slots are taken")
    submit_bobs(site, "zq-preemptor", "zq-preemptor", "root.owed", **SLOT)
    eventually(lambda: "deletionTimestamp" in cluster.pod("victim")["metadata"], "Ann's pod is preempted")
    cluster.priority_class("higher", 20)
    cluster.submit("preemptor", "preemptor", "root.owed", annotations=user("ann"), **SLOT, priorityClassName="higher")
    cluster.stays_pending("preemptor", "victims", seconds=0)
    submit_bobs(site, "zq-member", "zq-gang", "root.greedy", gang("zq-role", {"zq-role": (2, "6")}))
    eventually(lambda: cluster.app("zq-gang").get("hasReserved"), "Bob's gang holds room")
    cluster.submit("member", "gang", "root.greedy", annotations={**user("ann"), **gang("all", {"all": (2, "3")})})
    eventually(lambda: cluster.explain("member").get("turnOf") == "zq-gang", "Ann's gang waits for Bob's")


@pytest.fixture
def leader(site):
    started = site.start()
    site.route_to(started)
    share_a_queue(site)
    return started


def paths_of(route, site):
    """Requests for Ann's own things, and for what both tenants use."""
    pattern = route["pattern"].replace("...", "")
    names = ["job-1", "victim", "preemptor", "member"] if "explain/pods" in pattern else ["n1"]
    values = {
        "partition": ["default"],
        "ignored": ["default"],
        "queue": ["root.shared", "root.greedy"],
        "path": ["root", "root.shared"],
        "state": ["active"] if "{queue}" in pattern else ["active", "rejected", "completed"],
        "id": ["job", "victim", "preemptor", "gang"],
        "application": ["job"],
        "namespace": [site.anns],
        "name": names,
        "node": ["n1"],
        "user": ["ann"],
        "group": ["zq-group"],
    }
    queries = {
        "/api/v1/pods": ["?application=job", "?application=preemptor", "?node=n1"],
        "/api/v1/usage": ["?by=queue", "?by=user"],
        "/api/v1/events": ["?limit=1000", "?search=zq", "?kind=user"],
        "/api/v1/applications": ["", "?search=zq", "?user=zq-bob", "?group=zq-group", "?kind=pod-group"],
    }
    paths = [pattern + query for query in queries.get(pattern, [""])]
    for key in re.findall(r"\{(\w+)\}", pattern):
        paths = [path.replace(f"{{{key}}}", value) for path in paths for value in values[key]]
    return paths


def without_anns_placeholders(site, text):
    """Their names end in random letters, which may spell the mark."""
    if "tg-" in text:
        for pod in site.cluster.pods("tg-"):
            text = text.replace(pod["metadata"]["name"], "")
    return text


def walk(site, ask, may, marks):
    """Returns the patterns of the routes whose replies have a mark."""
    marked = set()
    for route in site.through_api("ada", "/api/v1/routes").json()["items"]:
        pattern = route["pattern"].replace("...", "")
        for path in paths_of(route, site):
            reply = ask(path, route["method"])
            assert "Access-Control-Allow-Origin" not in reply.headers
            if route["needs"] not in may:
                assert reply.status == (401 if may == {"nothing"} else 403), path
            elif "/queue/root.greedy/application/" not in path and pattern != "/ws/v1/fullstatedump":
                assert reply.status == 200, (path, reply.text)
            if reply.status == 200 and pattern in DOCUMENT["paths"] and not pattern.endswith(".yaml"):
                checked(pattern, 200, reply.text, route["method"].lower())
            text = without_anns_placeholders(site, reply.text)
            # A minifier makes up short names.
            if not pattern.endswith(".js") and any(mark in text for mark in marks):
                marked.add(pattern)
    return marked


def test_no_route_shows_a_tenant_or_a_stranger_the_names_of_another_namespace(site):
    site.cluster.priority_class("zq-high", 10)
    leader = site.start("--leader-elect")
    standby = site.start("--leader-elect", "standby")
    site.route_to(standby)
    share_a_queue(site)
    meddle(site)
    marks = [MARK, *(pod["metadata"]["uid"] for pod in site.api.items(f"/api/v1/namespaces/{site.bobs}/pods"))]
    robot, token = site.account(site.anns, "robot")
    site.let_list(robot, "pods", site.anns)
    site.let_list(robot, "nodes")
    tenant = {"nothing", "tenant"}

    assert walk(site, partial(site.through_api, "ann"), tenant, marks) == set()
    assert walk(site, partial(site.through_api, "ann", headers=AS_ADMIN), tenant, marks) == set()
    for replica in (leader, standby):
        assert walk(site, partial(replica.tls, headers=AS_ADMIN), {"nothing"}, marks) == set()
        with_token = partial(replica.tls, headers={**AS_ADMIN, **bearer(token)})
        # The node's own label is for those who may list nodes.
        assert walk(site, with_token, tenant | {"node-lister"}, marks) == {"/api/v1/nodes/{name}"}
        assert MARK not in with_token("/api/v1/nodes/n1").text.replace("zq-rack", "")

    everything = tenant | {"node-lister", "administrator"}
    seen = walk(site, partial(site.through_api, "ada"), everything, marks)
    assert seen == walk(site, partial(plain, standby.port), everything, marks)
    assert seen >= {
        *("/debug/fullstatedump", "/api/v1/configuration", "/api/v1/usage", "/api/v1/pods"),
        *("/api/v1/explain/pods/{namespace}/{name}", "/api/v1/explain/applications/{id}", "/api/v1/queues/{path}"),
        *("/api/v1/applications", "/api/v1/applications/{id}", "/api/v1/events", "/api/v1/visible/events"),
        *("/api/v1/visible/nodes", "/api/v1/visible/applications/{state}"),
    }
    assert MARK in leader.tls("/ws/v1/metrics", headers=bearer(site.plane.tokens["ada"])).text

    def as_ann(path):
        return site.through_api("ann", path).json()

    assert as_ann(f"/api/v1/explain/pods/{site.anns}/preemptor")["preemption"]["victims"] == ["1 pod in root.greedy"]
    (told,) = as_ann("/api/v1/applications/victim")["preemptions"]
    assert told["text"].startswith("Preempted by a pod in root.owed: ")
    assert [app["id"] for app in as_ann("/api/v1/applications?sort=id")["items"]] == [
        "gang",
        "job",
        "preemptor",
        "victim",
    ]


def test_a_neighbours_thing_is_answered_as_one_that_does_not_exist(site, leader):
    for path in (
        "/api/v1/applications/zq-job-{}",
        "/api/v1/pods?application=zq-job-{}",
        "/api/v1/explain/applications/zq-job-{}",
        f"/api/v1/explain/pods/{site.bobs}/zq-pod-{{}}",
    ):
        assert site.through_api("bob", path.format(0)).status == 200
        real, made_up = (site.through_api("ann", path.format(n)) for n in (0, 7))
        assert real.status in (403, 404)
        assert (real.status, real.text) == (made_up.status, made_up.text.replace("-7", "-0"))


def use_kubeconfig_of(cli, site, person):
    cli.env["KUBECONFIG"] = str(site.plane.kubeconfig_of_person(person))


def test_the_command_line_works_with_a_tenants_kubeconfig(cli, site, leader):
    use_kubeconfig_of(cli, site, "ann")
    text = cli("explain", "-n", site.anns, "job-1")
    assert re.search(r"Held by: +root.shared: 3 cores, 192Mi.*\n +job, of ann, in root.shared: 1 core", text)
    assert "Held by:      root.shared: 3 cores" in cli("explain", "--app", "job")
    assert list(cli.table("apps")) == ["job"]
    eventually(lambda: cli.table("apps")["job"]["START"] == "unknown (unknown-run-times)", "a tenant has estimates")
    assert MARK not in cli("apps") + cli("explain", "--app", "job")
    assert cli.table("queues")["shared"]["RUNNING"] == "4"
    assert "\nroot.shared " in cli("usage")
    assert [row["name"] for row in json.loads(cli("usage", "--by", "user", "-o", "json"))["rows"]] == ["ann"]
    assert list(cli.table("apps", "--scheduler-namespace", "default")) == ["job"]
    assert "ann may not list nodes" in cli.error("nodes")
    assert f'may not list pods in the namespace "{site.bobs}"' in cli.error("explain", "-n", site.bobs, "zq-pod-0")
    assert "app/job " in cli("events")
    assert len(cli("events", "--tail", "2", "-o", "json").splitlines()) == 2

    follower = cli.start("events", "--follow", "--tail", "0")
    assert follower.stdout.readline().split() == ["TIME", "OBJECT", "EVENT"]
    submit_bobs(site, "zq-late", "zq-late", "root.greedy")
    site.cluster.submit("late", "late", "root.greedy")
    assert follower.stdout.readline().split()[1:] == ["app/late", "submitted"]

    site.cluster.reload(queues("[{name: greedy}]"))
    assert "is kept by 1 application (job)" in cli("queues")
    use_kubeconfig_of(cli, site, "ada")
    assert json.loads(cli("queues", "-o", "json")) == site.cluster.rest("/ws/v1/partition/default/queues")
    assert cli.table("nodes")["n1"]["PODS"] == "6"

    site.cluster.kill()
    assert "The stream of events ended" in follower.communicate(timeout=20)[1]
    assert "kubectl describe apiservice v1.visibility.alicorn" in cli.error("queues")


@contextlib.contextmanager
def ui_of(cli, site, person):
    use_kubeconfig_of(cli, site, person)
    with cli.start("ui") as server:
        try:
            assert f"for {person} " in server.stdout.readline()
            server.stdout.readline()
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_the_web_ui_says_who_is_looking_and_hides_what_they_cannot_open(cli, site, leader):
    with chromium() as browser, ui_of(cli, site, "ann") as anns, ui_of(cli, site, "ada") as adas:
        page = browser.new_page()
        page.set_default_timeout(30_000)
        refused = []
        page.on("response", lambda response: response.status >= 400 and refused.append(response.url))
        tabs = page.get_by_role("navigation", name="Pages", exact=True).get_by_role("link")
        page.goto(anns)
        expect(page.locator(".viewer")).to_have_text("ann your namespaces", timeout=30_000)
        expect(tabs).to_have_text(["Overview", "Queues", "Applications", "Usage", "Events"])
        for address, words in [
            ("", "of all tenants together"),
            ("queues/root.shared", "job"),
            ("applications", "job"),
            ("events", "Submitted"),
            ("applications/job", "2 other applications in root.shared 3 cores, 192Mi"),
        ]:
            page.goto(f"{anns}#/{address}")
            expect(page.locator("main")).to_contain_text(words, timeout=30_000)
            assert MARK not in page.content()
            assert page.locator("a[href^='#/nodes'], a[href^='#/users'], a[href^='#/configuration']").count() == 0

        page.goto(f"{adas}#/configuration/editor")
        expect(page.locator(".viewer")).to_have_text("ada full access", timeout=30_000)
        expect(tabs).to_have_count(9)
        page.get_by_role("button", name="Preview the effect").click()
        expect(page.locator("main")).to_contain_text("Nothing would change", timeout=30_000)
        page.goto(f"{adas}#/applications")
        expect(page.locator("main")).to_contain_text("zq-job-0", timeout=30_000)
        assert refused == []

        page.goto(f"{anns}#/configuration")
        expect(page.locator("main")).to_contain_text("This is for administrators", timeout=30_000)


def test_the_ui_lends_its_users_identity_to_nobody_else(cli, site, leader):
    with ui_of(cli, site, "ada") as address:
        url = urllib.parse.urlparse(address)
        viewer = f"{url.path}api/v1/viewer"
        assert url.hostname == "127.0.0.1"
        assert plain(url.port, viewer).json()["user"] == "ada"
        assert plain(url.port, "/api/v1/viewer").status == 404
        assert plain(url.port, viewer, headers={"Host": "evil.example"}).status == 403
        assert plain(url.port, viewer, headers={"Origin": "http://127.0.0.1:1"}).status == 403
        for up in ("../", "%2E%2E/", "..%2F"):
            assert plain(url.port, f"{url.path}api/v1/{up * 8}version").status == 400
        assert "Choose another port with --port" in cli.error("ui", "--port", str(url.port))


def test_identity_headers_count_only_with_the_api_servers_certificate(site, leader, tmp_path):
    folder = site.plane.folder
    assert leader.tls("/api/v1/viewer", headers=AS_ADMIN, certificate=folder / "proxy").json()["user"] == "admin"
    assert leader.tls("/ws/v1/config", headers={"X-Alicorn-Principal": "*"}, certificate=folder / "proxy").status == 401
    make_client_certificate(tmp_path / "misnamed", "somebody", folder / "proxy-ca")
    make_certificate(tmp_path / "other-ca", "front-proxy-ca")
    make_client_certificate(tmp_path / "foreign", "front-proxy", tmp_path / "other-ca")
    make_certificate(tmp_path / "self-signed", "front-proxy")
    for name in ("misnamed", "foreign", "self-signed"):
        assert leader.tls("/api/v1/viewer", headers=AS_ADMIN, certificate=tmp_path / name).status == 401, name

    refusal = leader.tls("/api/v1/viewer", headers=bearer("made-up"))
    assert (refusal.status, refusal.headers["WWW-Authenticate"]) == (401, 'Bearer realm="alicorn"')
    assert re.search("does not accept the token.*alicorn ui.*alicorn.rest.anonymous", refusal.text)
    assert leader.tls("/no/such/route").status == 401


def reviews(proxy):
    return sum(request.resource in ("tokenreviews", "subjectaccessreviews") for request in proxy.requests)


def test_verdicts_are_kept_briefly_and_nothing_opens_while_they_cannot_be_had(site):
    with FaultProxy(site.plane) as proxy:
        replica = site.start(f"--kubeconfig {proxy.kubeconfig(site.cluster.kubeconfig)}")
        share_a_queue(site)
        robot, token = site.account(site.anns, "robot")
        binding = site.let_list(robot, "pods", site.anns)
        scraper, scrapers_token = site.account("default", "scraper")
        site.bind(scraper, "alicorn-metrics")

        def applications():
            return replica.tls("/api/v1/applications", headers=bearer(token))

        def scrape():
            return replica.tls("/ws/v1/metrics", headers=bearer(scrapers_token))

        started = time.monotonic()
        assert [applications().json()["total"] for _ in range(20)] == [1] * 20
        # One token, five rights and two namespaces, for each time that the verdicts can have expired.
        assert 8 <= reviews(proxy) <= 8 * (1 + (time.monotonic() - started) // 10)
        assert 'user="zq-bob"' in scrape().text
        assert replica.tls("/api/v1/applications", headers=bearer(scrapers_token)).json()["total"] == 0
        site.api.delete(binding)
        eventually(lambda: applications().json()["total"] == 0, "the right is gone")

        proxy.inject(refuse(500), "* subjectaccessreviews")
        eventually(lambda: applications().status == 503, "nothing is shown on an old verdict")
        eventually(lambda: MARK not in scrape().text, "the names are left out")
        assert 'alicorn_resource_seconds_total{queue="root.shared",resource="vcore"}' in scrape().text


def test_the_tenants_role_can_be_withheld_and_pods_can_be_listed_everywhere(site):
    site.let_list("ann", "pods")
    site.bind("ann", "alicorn-tenant")
    site.api.delete("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/alicorn-tenant-groups")
    replica = site.start()
    site.route_to(replica)
    share_a_queue(site)
    assert site.through_api("ann", "/api/v1/applications").json()["total"] == 3
    assert site.through_api("ann", "/api/v1/configuration").status == 403
    assert site.through_api("bob", "/api/v1/queues").status == 403
    assert "alicorn-tenant" in replica.tls("/api/v1/queues", headers=bearer(site.plane.tokens["bob"])).text


def test_a_namespace_that_is_created_again_inherits_nothing(site):
    replica = site.start()
    submit_bobs(site, "zq-lost", "zq-rejected", "root.nowhere")
    running = submit_bobs(
        site, "zq-pod", "zq-job", "root.greedy", {"yunikorn.apache.org/user.info": '{"user": "zq-1"}'}
    )
    eventually(lambda: site.api.get(running)["spec"].get("nodeName") and site.cluster.apps("rejected"), "both are seen")
    space = f"/api/v1/namespaces/{site.bobs}"
    for name in ("zq-lost", "zq-pod"):
        site.api.delete(f"{space}/pods/{name}")
    eventually(lambda: not site.cluster.queue("root.greedy").get("allocatedResource"), "the pod has gone")
    time.sleep(1)  # Time stamps are in whole seconds, so the pods must be that much older.
    site.api.delete(space)
    site.api.call("PUT", f"{space}/finalize", {**site.api.get(space), "spec": {"finalizers": []}})
    site.api.create(objects.named("Namespace", site.bobs))
    eventually(lambda: site.cluster.apps("completed"), "the application ends with its namespace", 10)
    site.let_list("ann", "pods", site.bobs)
    for path in ("applications", "events", "usage?by=user", "explain/applications/zq-job"):
        assert MARK in plain(replica.port, f"/api/v1/{path}").text
        reply = replica.tls(f"/api/v1/{path}", headers=bearer(site.plane.tokens["ann"]))
        assert reply.status == 404 if "explain" in path else MARK not in json.dumps(reply.json()), path


def test_loopback_is_for_its_own_origin_until_the_port_is_opened(site):
    leader = site.start("--leader-elect")
    standby = site.start("--leader-elect", "standby")
    path = "/ws/v1/partitions"
    other_sites = [{"Host": "evil.example"}, {"Origin": "http://evil.example"}, {"Sec-Fetch-Site": "cross-site"}]
    for replica in (leader, standby):
        assert plain(replica.port, path, headers={"Host": "localhost:1", "Origin": "http://localhost:1"}).status == 200
        assert [plain(replica.port, path, headers=headers).status for headers in other_sites] == [403] * 3

    site.cluster.configure(QUEUES, {"alicorn.rest.anonymous": "true"})
    for replica in (leader, standby):
        ask = partial(plain, replica.port, path, headers={**other_sites[0], **other_sites[1]})
        eventually(lambda ask=ask: ask().status == 200, "the port is open")
        assert (
            ask().headers["Access-Control-Allow-Origin"] == ask("OPTIONS").headers["Access-Control-Allow-Origin"] == "*"
        )
        assert replica.tls(path).status == 401
        assert replica.tls(path, headers=bearer(site.plane.tokens["ann"])).status == 403
        assert plain(replica.port, "/debug/fullstatedump").status == plain(replica.web_port, path).status == 200
        for dump in (
            "/debug/fullstatedump",
            "/%64ebug%2Ffullstatedump",
            "/DEBUG/fullstatedump",
            f"{PROXY}/debug/fullstatedump",
            f"{PROXY}{PROXY}/debug/fullstatedump",
            "/ws/../debug/fullstatedump",
        ):
            assert plain(replica.web_port, dump).status in (301, 404), dump


def is_available(site):
    return [found["status"] for found in site.api.get(API_SERVICE)["status"]["conditions"]] == ["True"]


def test_a_standby_keeps_the_api_service_available_through_a_failover(site):
    leader = site.start("--leader-elect")
    standby = site.start("--leader-elect", "standby")
    site.route_to(standby)
    share_a_queue(site)
    assert site.through_api("ann", "/api/v1/overview").json()["role"] == "leader"
    leader.process.signal(signal.SIGSTOP)
    as_api_server = partial(standby.tls, headers=AS_ADMIN, certificate=site.plane.folder / "proxy")
    assert [as_api_server(path).status for path in ("/apis", "/openapi/v2", "/openapi/v3")] == [404] * 3
    assert plain(standby.port, "/readyz").text == "ok: standby\n"
    site.cluster.schedulers.remove(leader.process)
    leader.process.signal(signal.SIGCONT)
    leader.process.signal(signal.SIGTERM)
    consistently(lambda: is_available(site) and standby.tls("/apis/visibility.alicorn/v1").json(), "it is available")
    standby.becomes("leader")
    assert site.through_api("ann", "/api/v1/applications").json()["total"] == 1


def test_a_standby_passes_no_tenant_to_a_leader_that_would_not_hear_who_asks(site):
    site.cluster.start(flags="--leader-elect")
    share_a_queue(site)
    standby = site.start("--leader-elect", "standby")
    eventually(lambda: plain(standby.port, "/api/v1/overview").json()["role"] == "leader", "it knows the leader")
    as_ann = partial(standby.tls, headers=bearer(site.plane.tokens["ann"]))
    assert as_ann("/api/v1/overview").json()["role"] == "standby"
    assert [app["id"] for app in as_ann("/api/v1/applications").json()["items"]] == ["job"]


def test_new_authorities_reach_the_api_service_and_every_replica(site):
    site.start("--leader-elect")
    standby = site.start("--leader-elect", "standby")
    site.route_to(standby)
    before = standby.authorities()
    site.api.patch(AUTHORITIES, {"data": {"cakey2.pem": None}})  # Its authority has signed both certificates.

    def is_renewed():
        bundle = base64.b64decode(site.api.get(API_SERVICE)["spec"]["caBundle"]).decode()
        with contextlib.suppress(OSError):
            return bundle == standby.authorities() != before and standby.tls("/healthz").status == 200
        return False

    eventually(is_renewed, "the APIService and the standby have the new authority", 90)
    eventually(lambda: site.through_api("ann", "/api/v1/overview").status == 200, "the leader believes the standby", 60)


def test_a_replica_is_not_ready_while_it_may_yet_get_a_certificate(site):
    with FaultProxy(site.plane) as proxy:
        outage = proxy.inject(cut, "get secrets")
        replica = Replica(site.cluster, f"--kubeconfig {proxy.kubeconfig(site.cluster.kubeconfig)}")
        eventually(
            lambda: outage.struck and "no certificate yet" in plain(replica.port, "/readyz").text, "it has tried"
        )
        consistently(lambda: plain(replica.port, "/readyz").status == 503, "it is not Ready")
        outage.lift()
        replica.becomes("leader")
        assert replica.tls("/healthz").status == 200


def test_without_its_secret_it_says_so_and_still_schedules(cluster):
    cluster.add_node("n1")
    cluster.start(flags="--tls-listen 127.0.0.1:0")
    cluster.submit("pod", "job")
    cluster.node_of("pod")
    eventually(lambda: cluster.http("/readyz")[0] == 200, "it is Ready")
    log = cluster.schedulers[-1].log
    eventually(lambda: re.search("alicorn-api-authorities.*Create it, empty", log.read_text()), "the log has the fix")
