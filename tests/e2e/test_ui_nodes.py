"""The pages of the nodes in Chromium: their state, their topology, their devices, and the search."""

import re

import pytest
from playwright.sync_api import expect

import test_ui
from contract import checked
from kit.devices import device_class, gpus
from kit.groups import add_racks, installed, within
from test_ui import PHONE, link, panel, rows, title

browser, complaints, page, visit = test_ui.browser, test_ui.complaints, test_ui.page, test_ui.visit

GPU = "nvidia.com/gpu"
LEVELS = {"alicorn.topology.levels": "block,rack"}


def start(cluster, settings):
    cluster.start(test_ui.queues("[{name: default}]"), settings)


def set_status(cluster, node, **status):
    cluster.api.patch(f"/api/v1/nodes/{node}/status", {"status": status})


def tile(page, name):
    return page.get_by_role("figure").locator(f'a[title="{name}"]')


def test_a_node_that_cannot_work_shows_its_state(page, cluster, visit):
    for name in ("down", "healthy", "unhealthy", "unplugged"):
        cluster.add_node(name, extra={GPU: "4"})
    cluster.add_node("spot", taints=[{"key": "spot", "effect": "PreferNoSchedule"}])
    cluster.start()
    cluster.submit("train", "train", extra={GPU: "3"}, nodeSelector={"kubernetes.io/hostname": "unplugged"})
    cluster.node_of("train")
    set_status(cluster, "down", conditions=[{"type": "Ready", "status": "Unknown"}])
    set_status(cluster, "unhealthy", allocatable={GPU: "0"})
    set_status(cluster, "unplugged", capacity={GPU: "0"}, allocatable={GPU: "0"})

    states = {"down": "NotReady", "unhealthy": "4 GPUs lost", "unplugged": "3 GPUs lost", "spot": "PreferNoSchedule"}
    visit(f"nodes?resource={GPU}")
    for name, state in states.items():
        expect(rows(page, "Nodes", name)).to_contain_text(state)
        expect(tile(page, name)).to_contain_text(state)
    expect(page.get_by_role("figure").locator(".legend")).to_contain_text(re.compile("^0% 1.*Has none 1Faulty 3"))
    expect(rows(page, "Nodes", "none")).to_contain_text(["spot"])
    for name, state in states.items():
        visit(f"nodes/{name}")
        expect(page.locator(".page-head")).to_contain_text(name + state)
    expect(panel(page, "Taints")).to_contain_text("spot:PreferNoSchedule")
    visit("nodes/unplugged")
    expect(panel(page, "Devices")).to_contain_text(f"3 in use, 0 free, 3 lost3 {cluster.namespace}/train")

    visit("nodes/down")
    expect(page.get_by_role("alert")).to_contain_text("NotReady")
    set_status(cluster, "down", conditions=[{"type": "Ready", "status": "True"}])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_search_finds_what_was_meant(page, cluster, visit):
    cluster.add_node("n1", labels={"rack": "r1"})
    cluster.add_node("n2", labels={"rack": "r10"})
    cluster.start()
    cluster.submit("worker-1", "one", nodeSelector={"rack": "r1"})
    cluster.submit("worker-10", "ten", nodeSelector={"rack": "r10"})
    visit("nodes")
    for search, node in {
        "rack=r1": "n1",
        "worker-10": "n2",
        f"{cluster.namespace}/worker-1": "n1",
        "ten": "n2",
    }.items():
        page.get_by_role("searchbox").fill(search)
        expect(rows(page, "Nodes").get_by_role("link")).to_have_text([node])


@pytest.mark.parametrize("address", ["nodes", "timeline"])
def test_cloud_node_names_are_never_cut(page, cluster, visit, address):
    hosts = ["gke-prod-gpu-pool-1a2b3c4d-x7k2", "gke-prod-gpu-pool-1a2b3c4d-x7k9", "ip-10-0-1-23", "ip-10-0-1-24"]
    for host in hosts:
        cluster.add_node(host + (".eu-west-1.compute.internal" if host.startswith("ip") else ""))
    cluster.start()
    visit(address)
    names = page.get_by_role("figure").locator(".tiles span, .row-label a")
    expect(names).to_have_text(hosts)
    is_whole = """(name) => {
        const text = document.createRange();
        text.selectNodeContents(name);
        const [inner, outer] = [text, name.parentElement].map((box) => box.getBoundingClientRect());
        return inner.right <= outer.right && inner.bottom <= outer.bottom;
    }"""
    for size in (page.viewport_size, PHONE):
        page.set_viewport_size(size)
        assert [name.evaluate(is_whole) for name in names.all()] == [True] * 4


def test_the_map_is_grouped_by_topology_and_lights_a_gang(page, cluster, visit):
    add_racks(cluster, a=2, b=3, c=1)
    groups = installed(cluster)
    start(cluster, LEVELS)
    groups.submit("gang", 3, annotations=within("rack"))
    cluster.node_of("gang-2")
    visit("nodes?application=gang")
    figure = page.get_by_role("figure")
    expect(figure.get_by_role("heading")).to_have_text(["x / a", "x / b", "y / c"])
    expect(figure.locator("a.lit")).to_contain_text(["b0", "b1", "b2"])
    expect(figure.get_by_role("group", name="x / b").get_by_text("runs gang")).to_have_count(3)
    expect(page.get_by_role("main")).to_contain_text("gang runs on 3 nodes, in x / b.")
    expect(rows(page, "Nodes")).to_have_count(3)
    page.get_by_label("Grouping").select_option("block")
    expect(figure.get_by_role("heading")).to_have_text(["x", "y"])
    page.get_by_label("Grouping").select_option(label="Not grouped")
    expect(figure.get_by_role("heading")).to_have_count(0)
    page.get_by_role("button", name="Application: gang").click()
    expect(rows(page, "Nodes")).to_have_count(6)
    expect(figure.locator("a.lit")).to_have_count(0)


def test_many_nodes_are_cells_in_their_racks(page, cluster, visit):
    add_racks(cluster, a=25, b=25)
    start(cluster, LEVELS)
    cluster.submit("pod", "job", nodeSelector={"kubernetes.io/hostname": "b0"})
    cluster.node_of("pod")
    set_status(cluster, "b1", conditions=[{"type": "Ready", "status": "False"}])
    visit("nodes?application=job")
    cells = page.get_by_role("application")
    expect(cells.locator("text")).to_have_text(["x / a", "x / b"])
    expect(cells.locator("path.lit")).to_have_attribute("d", re.compile("^M[^M]*$"))
    cells.focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("figure").get_by_role("status")).to_have_text("b0 100%, runs job, in x / b")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("figure").get_by_role("status")).to_have_text("b1 0%, NotReady, in x / b")


def test_a_node_shows_its_devices_and_who_has_them(page, cluster, devices, visit):
    cluster.add_node("n1")
    cluster.api.create(device_class())
    devices.publish("n1", *gpus(2))
    start(cluster, {"alicorn.deviceClasses": f"gpu={GPU}"})
    devices.ask("train")
    _, [given] = devices.given("train")
    visit("nodes")
    expect(tile(page, "n1")).to_contain_text("1 of 2 GPUs")
    tile(page, "n1").click()
    expect(panel(page, "Devices").get_by_role("group", name="GPUs")).to_contain_text("1 in use, 1 free")
    expect(rows(page, "Devices", "In use")).to_have_text(re.compile(f"^{given}.*Claim {cluster.namespace}/train$"))
    expect(rows(page, "Devices", "Free")).to_have_count(1)
    checked("/api/v1/nodes/{name}", *cluster.http("/api/v1/nodes/n1"))
    link(rows(page, "Devices"), "train").click()
    expect(title(page)).to_have_text("train")
