#!/usr/bin/env bash
# Runs a command in a network namespace that has only loopback. It needs no root.
#   without-network.sh COMMAND...
set -euo pipefail

exec unshare --map-root-user --net bash -c 'ip link set lo up && exec "$@"' - "$@"
