"""enclose.py COMMAND...: runs the command as root of new user, mount, network and process namespaces.

Inside, the cgroups are read-only and the kernel's settings are out of reach, so a kubelet changes nothing on the host.
Every process, mount and address ends with the command.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

HIDDEN = ("/run", "/opt", "/var/log", "/var/lib")
PREPARE = f"""set -e
ip link set lo up
for cgroups in $(awk '$3 ~ /^cgroup/ {{print $2}}' /proc/mounts); do mount -o remount,bind,ro "$cgroups"; done
for folder in {" ".join(HIDDEN)}; do mount -t tmpfs none "$folder"; done
for settings in /proc/sys/vm /proc/sys/kernel; do
  mount --bind "$settings" "$settings"
  mount -o remount,bind,ro "$settings"
done
# runc may mount a new /proc only while a whole one is visible.
mkdir /run/proc
mount -t proc none /run/proc
"$@"
"""
UNSHARE = "unshare --mount --net --pid --uts --ipc --fork --kill-child --mount-proc"
# Root stays itself, and the users of pods become numbers that no account of the host has.
ID_MAP = "0 0 1\n1 200001 65535\n"
CHECKOUT = Path(__file__).resolve().parents[2]


def is_enclosed() -> bool:
    return Path("/proc/self/uid_map").read_text().split()[:6] == ID_MAP.split()


def id_map(owner: int) -> str:
    """Root may read and write another user's checkout only if that user is mapped too."""
    return ID_MAP + (f"65536 {owner} 1\n" if owner else "")


def enclose(command: list[str]) -> int:
    # The shell waits for a line, since the other namespaces can be made only once the users are mapped.
    script = f'read mapped; exec {UNSHARE} bash -c "$0" - "$@"'
    child = subprocess.Popen(["unshare", "--user", "sh", "-c", script, PREPARE, *command], stdin=subprocess.PIPE)
    while Path(f"/proc/{child.pid}/ns/user").readlink() == Path("/proc/self/ns/user").readlink():
        time.sleep(0.01)
    Path(f"/proc/{child.pid}/uid_map").write_text(id_map(CHECKOUT.stat().st_uid))
    Path(f"/proc/{child.pid}/gid_map").write_text(id_map(CHECKOUT.stat().st_gid))
    child.communicate(b"\n")
    return child.returncode


if __name__ == "__main__":
    if os.geteuid() != 0:
        sys.exit("Only root can map the users that pods run as. Run this as root.")
    if any(CHECKOUT.is_relative_to(folder) for folder in HIDDEN):
        sys.exit(f"The test's node hides {', '.join(HIDDEN)}, and with them {CHECKOUT}. Use a clone elsewhere.")
    sys.exit(enclose(sys.argv[1:]))
