#!/usr/bin/env bash
# Runs fuzz targets, by default all, and fails if any finds a fault. `make fuzz` builds the fuzzer first.
#   fuzz.sh SECONDS JOBS [TARGET...]
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$(dirname "$0")/.."

seconds=$1 jobs=$2
shift 2
known=($(ls tests/fuzz/seeds))
targets=("${@:-${known[@]}}")
for target in "${targets[@]}"; do
  [[ " ${known[*]} " == *" $target "* ]] || fail "there is no fuzz target $target. Choose from: ${known[*]}"
done
[[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "SECONDS is '$seconds'. Give a whole number above zero, such as SECONDS=600."

fuzz() {
  local target=$1 seconds=$2 folder=build/fuzz/runs/$1
  mkdir -p "$folder/corpus"
  # libFuzzer saves what it learns in the first folder, so the seeds stay as they are.
  if FUZZ_TARGET=$target build/fuzz/tests/fuzz/fuzzer -max_total_time="$seconds" -max_len=8192 -timeout=10 \
    -artifact_prefix="$folder/" "$folder/corpus" "tests/fuzz/seeds/$target" 2> "$folder/log"; then
    echo "$target: no fault. $(tail -n 1 "$folder/log")"
  else
    echo "$target: FAILED. See $folder/log"
    grep -E 'broken invariant|^SUMMARY|Test unit written' "$folder/log"
    return 1
  fi
}
export -f fuzz

printf '%s\n' "${targets[@]}" | xargs -P "$jobs" -I {} bash -c 'fuzz "$@"' - {} "$seconds" ||
  fail "to repeat a fault: FUZZ_TARGET=name build/fuzz/tests/fuzz/fuzzer build/fuzz/runs/name/file"
