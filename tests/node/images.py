"""Images for the pods of the tests, since no registry can be reached from the enclosure."""

import shutil
import tarfile
from pathlib import Path

from kit.control_plane import program
from real_cluster import PAUSE, run

SPARK = "test.local/spark:latest"


def _archive(name: str, root: Path, *entrypoint: str) -> Path:
    layout = root.with_suffix(".oci")
    image = f"--image={layout}:{name}"
    run("umoci", "init", f"--layout={layout}")
    run("umoci", "new", image)
    run("umoci", "insert", image, root, "/")
    # Placeholders have runAsNonRoot, which needs a numeric user.
    run("umoci", "config", image, "--config.user=65534", *(f"--config.entrypoint={word}" for word in entrypoint))
    with tarfile.open(root.with_suffix(".tar"), "w") as archive:
        for part in layout.iterdir():
            archive.add(part, part.name)
    return root.with_suffix(".tar")


def pause_image(root: Path) -> Path:
    """BusyBox, which waits until it is told to end."""
    root.mkdir()
    shutil.copy(program("busybox"), root)
    return _archive(PAUSE, root, "/busybox", "sh", "-c", "trap exit TERM; /busybox sleep 1d & wait")


def spark_image(root: Path) -> Path:
    """Nearly empty: its pods mount the host's /usr, for Java and Python, and the folder of PySpark."""
    for folder in ("etc", "tmp"):
        (root / folder).mkdir(parents=True)
    (root / "tmp").chmod(0o1777)
    for folder in ("bin", "lib", "lib64"):
        (root / folder).symlink_to(f"usr/{folder}")
    (root / "etc/passwd").write_text("spark:x:65534:65534::/tmp:/bin/sh\n")
    shutil.copytree("/etc/java-17-openjdk", root / "etc/java-17-openjdk")
    shutil.copy(Path(__file__).with_name("spark") / "entrypoint.sh", root)
    return _archive(SPARK, root, "/bin/bash", "/entrypoint.sh")
