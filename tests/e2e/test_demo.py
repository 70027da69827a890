"""`alicorn demo` and the command line around it, as a user meets them. None of this needs Kubernetes."""

import contextlib
import gzip
import http.client
import json
import os
import pty
import re
import shlex
import signal
import socket
import subprocess
from datetime import datetime, timedelta

import pytest

from kit.process import eventually

PARTITION = "/ws/v1/partition/default"


@pytest.fixture(scope="module")
def alicorn(request):
    return shlex.split(request.config.getoption("--scheduler"))[0]


@pytest.fixture
def busy_address():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield f"127.0.0.1:{taken.getsockname()[1]}"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=30, check=False)


class Demo:
    """A demo that serves, read up to the end of what it suggests."""

    def __init__(self, process, output):
        self.process = process
        self.urls = []
        for line in output:
            self.urls += re.findall(r"curl (\S+)", line)
            if "/ws/v1/config" in line:
                break
        assert self.urls, "the demo ended without saying where it serves"
        self.address = self.urls[0].split("/")[2]

    def request(self, path, body=None, headers=None):
        with contextlib.closing(http.client.HTTPConnection(self.address, timeout=10)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers or {})
            response = connection.getresponse()
            return response, response.read()

    def get(self, path):
        response, body = self.request(path)
        assert response.status == 200, body
        return json.loads(body)


@contextlib.contextmanager
def started(command, stdout):
    with subprocess.Popen([*command, "--listen", "127.0.0.1:0"], stdout=stdout, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def demo(alicorn):
    with started([alicorn, "demo", "--serve"], subprocess.PIPE) as process:
        yield Demo(process, process.stdout)


def table_in(output):
    """Cells by queue and column, cut where the titles stand: so this also checks that the columns line up."""
    titles, *lines = output[output.index("QUEUE") :].split("\n\n")[0].splitlines()
    starts = [title.start() for title in re.finditer(r"\S+", titles)]
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    rows = [{titles[a:b].strip(): line[a:b].strip() for a, b in spans} for line in lines]
    return {row["QUEUE"]: row for row in rows}


def test_in_a_pipe_it_prints_what_each_queue_got_and_needs_no_port(alicorn, busy_address):
    result = run(alicorn, "demo", "--listen", busy_address)
    assert (result.returncode, result.stderr) == (0, "")
    queues = table_in(result.stdout)
    assert queues["etl"]["MAX"] == "80 cores"
    assert queues["research"]["USED"].startswith("12 cores, ")
    assert queues["training"]["GUARANTEED"] == "6 GPUs"
    assert queues["experiments"]["USED"].endswith(", 8 GPUs")
    assert (queues["analyst"]["RUNNING"], queues["analyst"]["WAITING"]) == ("2", "1")
    for column in ("RUNNING", "WAITING"):
        assert int(queues["root"][column]) == sum(
            int(queues[name][column]) for name in ("etl", "ml", "notebooks", "research")
        )
    assert run(alicorn, "demo").stdout == result.stdout


def test_on_a_terminal_it_serves_until_interrupted(alicorn):
    screen, terminal = pty.openpty()
    with started([alicorn, "demo"], terminal) as process, os.fdopen(screen) as output:
        os.close(terminal)
        assert Demo(process, output).get("/ws/v1/partitions")[0]["totalNodes"] == 10
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 0


def test_what_it_suggests_works_and_sigterm_ends_it(demo):
    for url in demo.urls:
        response, body = demo.request(url.partition(demo.address)[2])
        assert response.status == 200, url
        assert len(body) > 100, url
    demo.process.terminate()
    assert demo.process.wait(10) == 0


def test_jobs_come_and_go(demo):
    def running():
        applications = demo.get(f"{PARTITION}/applications/active")
        return {pod["allocationKey"] for application in applications for pod in application.get("allocations", [])}

    first = running()
    eventually(lambda: first - running() and running() - first, "a pod ends and another starts", 40)


def test_it_has_a_past_from_the_start(demo):
    overview = demo.get("/api/v1/overview")
    assert len(overview["history"]) > 250
    assert overview["applications"]["Completed"] > 10
    assert overview["applications"]["Rejected"] == 1
    assert demo.get("/api/v1/events?search=preempted+by+training")["items"]


def test_a_newcomer_sees_the_64_gpu_job_wait_and_start_when_it_was_told(demo):
    def told():
        jobs = demo.get("/api/v1/applications?search=llm-&status=waiting")["items"]
        return [(job["id"], job["estimate"]["start"]) for job in jobs if "start" in job.get("estimate", {})]

    def bars():
        [rack] = demo.get("/api/v1/timeline?level=rack&search=rack=rack-1")["items"]
        return rack["bars"]

    [(job, start)] = eventually(told, "the job has an estimate", 60)
    assert [(bar["application"], bar["amount"]) for bar in bars() if bar["kind"] == "planned"] == [(job, 64)]
    assert len([bar for bar in bars() if bar["kind"] == "backfilled"]) >= 3
    [running] = eventually(
        lambda: [bar for bar in bars() if (bar["kind"], bar["amount"]) == ("running", 64)], "it starts", 180
    )
    assert running["application"] == job
    # The simulated kubelets are as late as a busy machine makes them. The tests on simulated time allow nothing.
    assert abs(datetime.fromisoformat(running["start"]["at"]) - datetime.fromisoformat(start)) < timedelta(seconds=10)


def test_a_waiting_pod_says_why(demo):
    applications = demo.get(f"{PARTITION}/queue/root.notebooks.analyst/applications")
    [waiting] = [pod for application in applications for pod in application.get("requests", [])]
    headline, cause = (entry["message"] for entry in waiting["allocationLog"])
    assert headline == "Not enough queue quota"
    assert "root.notebooks.analyst" in cause


def test_a_reply_is_compressed_on_request(demo):
    response, body = demo.request(f"{PARTITION}/nodes", headers={"Accept-Encoding": "gzip"})
    assert response.headers["Content-Encoding"] == "gzip"
    assert len(json.loads(gzip.decompress(body))) == 10


def test_the_queue_file_that_it_shows_is_valid(demo):
    shown = demo.request("/ws/v1/config")[1].partition(b"extra:")[0]
    assert b"name: nightly" in shown
    assert json.loads(demo.request("/ws/v1/validate-conf", shown)[1]) == {"allowed": True}


def test_a_busy_port_or_a_bad_address_names_the_cause_and_the_fix(alicorn, busy_address):
    for address, cause in ((busy_address, "already in use"), ("9080", "not ADDR:PORT"), ("::1:9080", "brackets")):
        result = run(alicorn, "demo", "--serve", "--listen", address)
        assert result.returncode == 1
        assert all(part in result.stderr for part in (address, cause, "--listen")), result.stderr


def test_help_version_and_mistakes(alicorn):
    assert re.fullmatch(r"alicorn \d+\.\d+\.\d+\n", run(alicorn, "--version").stdout)
    for command in ([], ["demo"], ["run"]):
        result = run(alicorn, *command, "--help")
        assert result.returncode == 0
        assert "Examples:" in result.stdout
    for arguments, hint in (([], "demo"), (["dmeo"], "dmeo"), (["demo", "--srve"], "--srve")):
        result = run(alicorn, *arguments)
        assert result.returncode == 2
        assert hint in result.stderr
