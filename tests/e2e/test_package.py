"""`make install`, `make package` and `make image`, with the result used far from the checkout."""

import json
import os
import pty
import re
import select
import shlex
import subprocess
import tarfile
from pathlib import Path

import pytest

from kit.control_plane import program
from kit.helm import helm
from kit.process import eventually

CHECKOUT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **{"cwd": "/", **options})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make(*arguments):
    """Other tests are running the binary, so it is not built again."""
    run("make", "--assume-old=build", *arguments, cwd=CHECKOUT)


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    make("package", f"PACKAGES={folder}")
    return folder


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("installed") / "my tools"
    make("install", f"PREFIX={prefix}")
    return prefix


@pytest.fixture
def prefix(request, tmp_path):
    if request.param == "prefix":
        return request.getfixturevalue("installed")
    if request.param == "destdir":
        make("install", f"DESTDIR={tmp_path}", "PREFIX=/opt/alicorn")
        return tmp_path / "opt/alicorn"
    (package,) = request.getfixturevalue("packages").glob(f"alicorn*.{request.param}")
    if request.param == "deb":
        run("dpkg-deb", "--extract", package, tmp_path)
    else:
        run("tar", "--extract", "--file", package, "--directory", tmp_path)
    (top,) = tmp_path.iterdir()
    return top


@pytest.mark.parametrize("prefix", ["prefix", "destdir", "deb", "tar.gz"], indirect=True)
def test_what_is_installed_runs_the_demo_and_schedules(cluster, prefix):
    alicorn = prefix / "bin/alicorn"
    assert re.fullmatch(r"alicorn \d+\.\d+\.\d+\n", run(alicorn, "--version"))
    assert re.search(r"^root +[1-9]\d* cores", run(alicorn, "demo", "--listen", "127.0.0.1:0"), re.MULTILINE)
    assert (prefix / "bin/kubectl-alicorn").readlink() == Path("alicorn")
    assert "kind: Deployment" in helm(cluster.plane, "default", "template", prefix / "share/alicorn/helm/alicorn")
    zsh = "vendor-completions" if prefix.name == "usr" else "site-functions"
    for script in (
        "bash-completion/completions/alicorn",
        "fish/vendor_completions.d/alicorn.fish",
        f"zsh/{zsh}/_alicorn",
    ):
        assert "completion --line" in (prefix / "share" / script).read_text()

    cluster.command = shlex.quote(str(alicorn)) + " run --listen 127.0.0.1:{port}"
    cluster.add_node("n1")
    cluster.start()
    cluster.submit("p", "app")
    assert cluster.node_of("p") == "n1"


def test_the_deb_depends_on_the_package_of_every_library(packages, installed):
    (deb,) = packages.glob("*.deb")
    depends = {entry.split()[0] for entry in run("dpkg-deb", "--field", deb, "Depends").split(",")}
    needed = re.findall(r"NEEDED +(\S+)", run("objdump", "--private-headers", installed / "bin/alicorn"))
    assert needed
    for library in needed:
        owners = {line.split(":")[0] for line in run("dpkg-query", "--search", f"*/{library}").splitlines()}
        aliases = run("dpkg-query", "--show", "--showformat=${Provides},", *owners)  # as libspdlog1.10-fmt9
        assert {*owners, *re.split("[, ]", aliases)} & depends, library


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Its settings, and the folder of its files."""
    folder = tmp_path_factory.mktemp("image")
    make("image", f"IMAGE={folder}/image.tar")
    assert (folder / "image.tar").stat().st_size < 60e6
    run("tar", "--extract", "--file=image.tar", cwd=folder)

    def blob(descriptor):
        return folder / "blobs" / descriptor["digest"].replace(":", "/")

    (listed,) = json.loads((folder / "index.json").read_text())["manifests"]
    manifest = json.loads(blob(listed).read_text())
    (layer,) = manifest["layers"]
    with tarfile.open(blob(layer)) as files:
        assert {(file.uid, file.mode & 0o6026) for file in files if not file.issym()} == {(0, 0o004)}, (
            "all may read, and only root write"
        )
        files.extractall(folder / "root", filter="data")
    return json.loads(blob(manifest["config"]).read_text())["config"], folder / "root"


def test_the_image_has_every_library_that_its_programs_need(image):
    _, root = image
    (loader,) = {file.name: file for file in sorted(root.glob("**/ld-linux*"))}.values()
    folders = ":".join({str(library.parent) for library in root.glob("**/*.so*")})
    for name in ("usr/bin/alicorn", "bin/sleep"):
        found = re.findall(r"=> (\S+)", run(loader, "--library-path", folders, "--list", root / name))
        assert found
        assert [path for path in found if not path.startswith(str(root))] == []


def test_the_image_lists_its_packages_with_their_licences_and_takes_no_settings_of_this_machine(image):
    _, root = image
    packages = {file.name for file in (root / "var/lib/dpkg/status.d").iterdir()}
    assert {"libc6", "libcurl4", "libldap-2.5-0", "ca-certificates"} <= packages
    assert {file.parent.name for file in root.glob("usr/share/doc/*/copyright")} == {*packages, "alicorn"}
    authorities = list(Path("/usr/share/ca-certificates/mozilla").iterdir())
    assert (root / "etc/ssl/certs/ca-certificates.crt").read_text().count("-----BEGIN") == len(authorities)
    assert re.findall(r"(?m)^\w+", (root / "etc/passwd").read_text()) == ["root", "alicorn", "nobody"]


def test_the_dockerfile_has_the_images_settings(image):
    settings, _ = image
    last_stage = (CHECKOUT / "Dockerfile").read_text().rpartition("\nFROM ")[2]

    def values(instruction):
        return re.findall(rf"(?m)^{instruction} (.*)", last_stage)

    assert settings == {
        "User": "4444:4444",
        "Env": values("ENV"),
        "ExposedPorts": {port: {} for port in values("EXPOSE")[0].split()},
        "Labels": dict(shlex.split(label)[0].split("=") for label in values("LABEL")),
        "Entrypoint": json.loads(values("ENTRYPOINT")[0]),
        "Cmd": json.loads(values("CMD")[0]),
    }
    assert values("USER") == [settings["User"]]


@pytest.fixture
def shell_environment(installed, tmp_path):
    (tmp_path / "my-queues.yaml").touch()
    return {"env": {"PATH": f"{installed}/bin:{os.environ['PATH']}", "HOME": str(tmp_path)}, "cwd": tmp_path}


# What is typed before Tab, and the line that results.
COMPLETIONS = {
    "va": "validate",
    "validate my-q": "validate my-queues.yaml",
    "apps --state rej": "apps --state rejected",
    "usage -o c": "usage -o csv",
    "usage --by=u": "usage --by=user",
    "events --follow --ta": "events --follow --tail",
    "run --kubeconfig my-q": "run --kubeconfig my-queues.yaml",
    "run --kubeconfig=my-q": "run --kubeconfig=my-queues.yaml",
    "explain my-q": "explain my-q",
    "completion z": "completion zsh",
}
SHELLS = {
    "bash --norc": 'source "$SHARE/bash-completion/completions/alicorn"',
    "zsh --no-rcs": 'fpath+=("$SHARE/zsh/site-functions"); autoload compinit; compinit -u; bindkey -e',
    "fish --no-config": 'source "$SHARE/fish/vendor_completions.d/alicorn.fish"; fish_default_key_bindings',
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_choices_and_files(installed, shell_environment, tmp_path, shell):
    shell_environment["env"] |= {"SHARE": str(installed / "share"), "TERM": "vt100"}
    terminal, theirs = pty.openpty()
    command = ["setsid", "--ctty", *shell.split()]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, **shell_environment) as process:

        def enter(keys, result):
            """Types a line that writes a file."""

            def written():
                while select.select([terminal], [], [], 0)[0]:
                    os.read(terminal, 4096)
                return result.exists() and result.read_text().strip()

            os.write(terminal, f"{keys} > {result.name}\n".encode())
            return eventually(written, f"the shell has run {keys!r}")

        try:
            enter(f"{SHELLS[shell]}; echo ready", tmp_path / "ready")
            # Ctrl-A goes to the start of the line, and Ctrl-E to its end.
            lines = [
                enter(f"alicorn {typed}\t\x01echo \x05", tmp_path / f"line{n}") for n, typed in enumerate(COMPLETIONS)
            ]
        finally:
            process.kill()
            os.close(terminal)
            os.close(theirs)
    assert lines == [f"alicorn {line}" for line in COMPLETIONS.values()]


def test_kubectl_finds_the_plugin_and_completes_it(shell_environment):
    kubectl = program("kubectl")
    assert "kubectl alicorn explain" in run(kubectl, "alicorn", "--help", **shell_environment)
    offered = run(kubectl, "__complete", "alicorn", "usage", "--by", "", **shell_environment)
    assert offered.split() == ["queue", "namespace", "user", ":4"]
