"""`alicorn simulate` as a user runs it, and the output that its page shows. None of this needs Kubernetes."""

import gzip
import json
import os
import pty
import re
import shlex
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHOWN = re.findall(
    r"```console\n\$ alicorn simulate (.*?)\n(.*?)```", (ROOT / "docs/simulate.md").read_text(), re.DOTALL
)
TRACE = ["--nodes", "nodes.csv", "--pods", "pods.csv"]


@pytest.fixture
def command(request, tmp_path, monkeypatch):
    binary = Path(shlex.split(request.config.getoption("--scheduler"))[0]).resolve()
    shutil.copytree(ROOT / "examples/workloads", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return [binary, "simulate"]


@pytest.fixture
def simulate(command):
    def run(*arguments, code=0):
        done = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == code, done.stderr
        return done

    return run


def test_the_page_shows_real_output(simulate):
    assert SHOWN
    for arguments, output in SHOWN:
        done = simulate(*shlex.split(arguments))
        assert (done.stdout, done.stderr) == (output, "")


def test_the_same_input_gives_the_same_output(simulate):
    def outputs(*more):
        done = simulate("company.yaml", "--queues", "guaranteed.yaml", "-o", "json", "--report", "out.html", *more)
        return json.loads(done.stdout), Path("out.html").read_text()

    assert outputs() == outputs("--seed", "1")
    assert outputs()[0] != outputs("--seed", "2")[0]


def test_all_at_once_leaves_out_the_arrival_times(simulate):
    def makespan(*more):
        return json.loads(simulate(*TRACE, "-o", "json", *more).stdout)["runs"][0]["makespanSeconds"]

    assert (makespan(), makespan("--all-at-once"), makespan("--until", "1m")) == (7260, 7200, 60)


def test_the_report_is_one_file_in_which_names_stay_text(simulate):
    name = "<img src=x onerror=alert(1)>.yaml"
    shutil.copy("first-come.yaml", name)
    simulate(*TRACE, "--queues", name, "--queues", "guaranteed.yaml", "--report", "out.html")
    tags, attributes, texts = set(), set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, pairs: (tags.add(tag), attributes.update(dict(pairs)))
    parser.handle_data = texts.append
    parser.feed(Path("out.html").read_text())
    assert name in texts
    assert {"table", "svg"} <= tags
    assert not {"img", "script", "link"} & tags
    assert not {"src", "href"} & attributes


def test_the_faults_of_all_files_are_named_at_once(simulate):
    Path("pods.csv").write_text("name;cpu\n\na;many\n")
    Path("bad.yaml").write_text("partitions:\n  - nme: default\n")
    done = simulate(*TRACE, "--queues", "bad.yaml", "--queues", "absent.yaml", code=1)
    assert not done.stdout
    for place in ("pods.csv:3: ", "bad.yaml:2: ", "cannot read absent.yaml"):
        assert place in done.stderr


def test_a_report_harms_no_input_and_its_folder_must_exist(simulate):
    before = Path("pods.csv").read_bytes()
    assert "one of the inputs" in simulate(*TRACE, "--report", "./pods.csv", code=1).stderr
    assert Path("pods.csv").read_bytes() == before
    assert "cannot write absent/out.html" in simulate(*TRACE, "--report", "absent/out.html", code=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [[], ["--pods", "pods.csv"], ["company.yaml", *TRACE], ["company.yaml", "--until", "5"], [*TRACE, "--seed", "1"]],
)
def test_misuse(simulate, arguments):
    assert "--help" in simulate(*arguments, code=2).stderr


def test_a_long_run_shows_progress_on_a_terminal(command):
    ours, theirs = pty.openpty()
    with subprocess.Popen([*command, "million.yaml"], stdout=subprocess.DEVNULL, stderr=theirs) as process:
        os.close(theirs)
        try:
            assert re.search(rb"Run 1 of 1: \d+ of 235000 jobs ended", os.read(ours, 1000))
        finally:
            process.kill()
            os.close(ours)


SWF = "; MaxProcs: 2\n1 0 0 100 2 -1 -1 2 600 -1 1 1 1 -1 -1 -1 -1 -1\n2 5 0 20 1 -1 -1 1 60 -1 1 2 1 -1 -1 -1 -1 -1\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_swf_log_gives_each_jobs_times(simulate, pack):
    Path("log").write_bytes(pack(SWF.encode()))
    [run] = json.loads(simulate("--swf", "log", "--jobs-out", "jobs.csv", "-o", "json").stdout)["runs"]
    assert Path("jobs.csv").read_text() == "job,submit,start,end\n1,0,0,100\n2,5,100,120\n"
    assert (run["meanBoundedSlowdown"], run["longestWaitSeconds"]) == ((1 + 115 / 20) / 2, 95)


def test_a_log_is_neither_half_read_nor_replaced(simulate):
    Path("log.gz").write_bytes(gzip.compress(SWF.encode())[:-9])
    assert "damaged or cut short" in simulate("--swf", "log.gz", code=1).stderr
    Path("log").write_text(SWF)
    assert "one of the inputs" in simulate("--swf", "log", "--jobs-out", "./log", code=1).stderr
    assert "the same file" in simulate("--swf", "log", "--jobs-out", "out", "--report", "out", code=1).stderr
    assert "--queues once" in simulate("--swf", "log", "--jobs-out", "out", *["--queues", "q"] * 2, code=2).stderr
    assert Path("log").read_text() == SWF


def test_slurms_history_runs_on_the_given_nodes_and_its_names_stay_text(simulate):
    Path("few.csv").write_text("name,cpu\nn1,4\n")
    Path("log").write_text("JobID|Submit|Elapsed|AllocTRES\n=1+1|100|01:00|cpu=4,mem=8G\n2|100|01:00|cpu=5\n")
    done = simulate("--nodes", "few.csv", "--sacct", "log", "--jobs-out", "jobs.csv")
    assert "No node has memory" in done.stderr
    assert "No job has a Timelimit" in done.stderr
    assert Path("jobs.csv").read_text() == "job,submit,start,end\n'=1+1,0,0,60\n2,0,,\n"
