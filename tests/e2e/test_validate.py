"""`alicorn validate`, as a person or a CI job runs it, and the examples in the documentation."""

import base64
import gzip
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EXAMPLES = re.findall(r"```yaml\n(.*?)```", (HERE.parents[1] / "docs/queues.md").read_text(), re.DOTALL)
FAULTY = """\
partitions:
  - name: default
    queues:
      - name: root
        submitacl: ann, bob
        queues:
          - name: etl
            resources: {max: {cpu: 4, memory: 0.5Gi}}
          - name: ml
            maxapplication: 3
"""


@pytest.fixture
def validate(request, tmp_path):
    binary = Path(shlex.split(request.config.getoption("--scheduler"))[0]).resolve()

    def run(*arguments, text=b""):
        done = subprocess.run([binary, "validate", *arguments], input=text, capture_output=True, cwd=tmp_path)
        return done.returncode, done.stdout.decode()

    return run


def lines_of(report):
    return {kind: [problem["line"] for problem in json.loads(report)[kind]] for kind in ("errors", "warnings")}


def test_every_error_and_warning_has_its_place(validate, tmp_path):
    (tmp_path / "queues.yaml").write_text(FAULTY)
    code, report = validate("queues.yaml")
    assert code == 1
    assert re.findall(r"^queues.yaml:(\d+): (\w+): ", report, re.MULTILINE) == [
        ("8", "error"),
        ("10", "error"),
        ("5", "warning"),
        ("8", "warning"),
    ]
    assert report.endswith("queues.yaml is not valid: 2 errors, with 2 warnings.\n")


@pytest.mark.parametrize(
    "saved",
    [FAULTY.encode(), FAULTY.replace("\n", "\r\n").encode("utf-8-sig"), FAULTY.encode("utf-16")],
    ids=["clean", "windows", "powershell"],
)
def test_json_gives_the_same_however_the_file_was_saved(validate, saved):
    code, report = validate("-o", "json", "-", text=saved)
    assert (code, lines_of(report)) == (1, {"errors": [8, 10], "warnings": [5, 8]})


def test_warnings_alone_do_not_fail(validate):
    assert validate("-", text=b"partitions: [{name: default, queues: [{name: root}]}]")[0] == 0


def test_a_gzipped_entry_is_unpacked_up_to_the_limit(validate):
    def report_on(text):
        entry = {"queues.yaml.gz": base64.b64encode(gzip.compress(text.encode())).decode()}
        manifest = {"kind": "ConfigMap", "metadata": {"name": "yunikorn-configs"}, "binaryData": entry}
        return validate("-", text=json.dumps(manifest).encode())[1]

    assert "<stdin>:1: error: In line 10 of queues.yaml: " in report_on(FAULTY)
    assert "larger than 8 MiB" in report_on("#" * 2**24)


@pytest.mark.parametrize(("path", "cause"), [("absent", "No such file"), (".", "directory"), ("/dev/zero", "8 MiB")])
def test_a_file_that_cannot_be_read_is_an_error(validate, path, cause):
    code, report = validate(path)
    assert code == 1
    assert cause in report


def test_the_verdicts_are_the_recorded_ones(validate):
    for case in map(json.loads, (HERE / "recorded/verdicts.jsonl").read_text().splitlines()):
        assert (validate("-", text=case["yaml"].encode())[0] == 0) == case["allowed"], case["yaml"]


def test_the_documented_examples_are_clean(validate):
    assert EXAMPLES
    for example in EXAMPLES:
        assert validate("-", text=example.encode()) == (0, "<stdin> is valid.\n"), example
