#!/usr/bin/env bash
# Runs make targets, and prints each one's output and time when it ends. Each argument is a list of targets to run in
# order. The lists run side by side, and a later one gets only the processor time that the earlier ones leave.
#   run-stages.sh 'test-unit test-e2e' test-sanitize lint
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$(dirname "$0")/.."

readonly logs=build/logs
rm -rf "$logs"
mkdir -p "$logs"

run_stage() {
  local niceness=$1 stage=$2 result=passed TIMEFORMAT='%0R %0U %0S' elapsed user system
  say "started $stage; its output goes to $logs/$stage.log"
  { time nice -n "$niceness" make --no-print-directory "$stage" &> "$logs/$stage.log"; } 2> "$logs/$stage.time" ||
    result=FAILED
  read -r elapsed user system < <(tail --lines=1 "$logs/$stage.time") # Bash reports a signal on the line before.
  printf '%-14s %s in %4d s, with %4d s of CPU\n' "$stage" "$result" "$elapsed" "$((user + system))" |
    tee --append "$logs/summary" >> "$logs/$stage.log"
  flock "$logs" cat "$logs/$stage.log"
  [[ $result == passed ]]
}

# The background lists would otherwise outlive Ctrl-C.
trap 'trap - INT TERM; kill 0' INT TERM

lists=()
for list in "$@"; do
  for stage in $list; do run_stage "$((10 * ${#lists[@]}))" "$stage" || exit; done &
  lists+=($!)
done
status=0
for list in "${lists[@]}"; do wait "$list" || status=1; done

echo
cat "$logs/summary"
echo "All stages took $SECONDS s."
exit "$status"
