"""What the REST API, the metrics, the command line and the web UI say of pod groups."""

import re

import pytest
from playwright.sync_api import expect

from contract import checked
from kit.browser import chromium
from kit.cluster import queues
from kit.groups import add_racks, installed, within
from kit.objects import VOLCANO
from kit.process import eventually

pytestmark = pytest.mark.beyond

POD = "/api/v1/explain/pods/{namespace}/{name}"
APPLICATION = "/api/v1/applications/{id}"
MARKUP = "<img src=x onerror=alert(1)>"


def ask(cluster, route, query="", **values):
    return checked(route, *cluster.http(route.format(namespace=cluster.namespace, **values) + query))


@pytest.fixture
def lost_node(cluster):
    """The group ring has lost a member in rack a, wide fits no rack, and odd has no PodGroup."""
    groups = installed(cluster)
    installed(cluster, VOLCANO)
    add_racks(cluster, a=2, b=3)
    cluster.start(queues("[{name: default}]"), {"alicorn.topology.levels": "block,rack"})
    groups.submit("ring", 2, annotations=within("rack"))
    cluster.settles_at("ring", 2)
    node = cluster.node_of("ring-1")
    cluster.delete("ring-1")
    groups.submit("wide", 4, annotations=within("rack"))
    groups.join("odd", 0)
    cluster.submit("plain", "plain", cpu="64")

    def phases():
        return {
            app["id"]: app.get("podGroup", {}).get("phase") for app in ask(cluster, "/api/v1/applications")["items"]
        }

    expected = {"ring": "Degraded", "wide": "Waiting", "plain": None}
    eventually(lambda: expected.items() <= phases().items(), f"the phases are {expected}")
    return node


def test_the_api_and_the_metrics_have_phases_kept_room_and_the_closest_domain(cluster, lost_node):
    ring = ask(cluster, APPLICATION, id="ring")["podGroup"]
    assert (ring["api"], ring["minimum"], ring["placed"], ring["waiting"]) == ("coscheduling", 2, 1, 0)
    assert [(room["node"], room["size"]["vcore"]) for room in ring["keptRoom"]] == [(lost_node, 1000)]
    assert "releaseAt" in ring

    wide = ask(cluster, POD, name="wide-0")
    assert wide["podGroup"]["waiting"] == 4
    domain = wide["domain"]
    assert (domain["level"], domain["closest"], domain["members"], domain["membersWithRoom"]) == ("rack", "x/b", 4, 3)
    assert domain["lacking"]["vcore"] == 1000
    assert ask(cluster, POD, name="odd-0")["cause"] == "pod-group"

    assert ask(cluster, "/api/v1/queues/{path}", path="root")["podGroups"].items() >= {("Degraded", 1), ("Waiting", 1)}
    assert 'alicorn_pod_groups{phase="Degraded",queue="root.default"} 1\n' in cluster.http("/ws/v1/metrics")[1]


def test_the_command_line_lists_and_explains_them(cli, cluster, lost_node):
    cli.use(cluster)
    cli.flags = ["--server", f"127.0.0.1:{cluster.port}"]
    listed = cli.table("apps")
    assert [listed[name]["POD GROUP"] for name in ("ring", "wide", "plain")] == ["Degraded 1/2", "Waiting 0/4", "-"]
    ring = cli("explain", "--app", "ring")
    assert "ring (coscheduling) is Degraded: minimum 2, 1 placed, 0 waiting" in ring
    assert f"Room kept on {lost_node} (1 core" in ring
    assert re.search(r"Released whole in (29|30)m", ring)
    for subject in (["wide-0"], ["--app", "wide"]):
        wide = cli("explain", *subject)
        assert wide.count("wide (coscheduling) is Waiting") == 1
        assert "Closest: x/b has room for 3, and lacks 1 core" in wide


def test_the_web_ui_shows_them_and_a_fault_stays_text(cluster, lost_node):
    groups = installed(cluster, VOLCANO)
    groups.submit("marked", 1, spec={"minResources": {MARKUP: "lots"}})
    with chromium() as browser:
        page = browser.new_page()
        group = page.get_by_role("region", name="Pod group", exact=True)
        page.goto(f"http://127.0.0.1:{cluster.port}/#/applications")
        listed = page.get_by_role("table", name="Applications").locator("tbody tr")
        expect(listed.filter(has_text="plain")).to_have_count(1)
        page.get_by_label("Kind").select_option("pod-group")
        expect(listed.filter(has_text="plain")).to_have_count(0)
        expect(listed.filter(has_text="pod group degraded, 1/2")).to_have_count(1)

        page.get_by_role("link", name="ring", exact=True).click()
        expect(group).to_contain_text("1 / 2")
        expect(group.get_by_role("link")).to_have_text(lost_node)
        expect(group).to_contain_text(re.compile("Released wholeIn (29|30)"))

        page.goto(f"http://127.0.0.1:{cluster.port}/#/applications/wide")
        expect(page.get_by_role("article")).to_contain_text("Closest domainx/b has room for 3, and lacks 1 core")

        page.goto(f"http://127.0.0.1:{cluster.port}/#/applications/marked")
        expect(group).to_contain_text("<img src=x")
        expect(page.locator("main img")).to_have_count(0)
