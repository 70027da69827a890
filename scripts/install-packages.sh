#!/usr/bin/env bash
# Installs those Debian packages of the given groups that are missing.
#   install-packages.sh build test
set -euo pipefail
source "$(dirname "$0")/common.sh"

declare -A groups=(
  # The libraries are those of cmake/dependencies.cmake and tests/CMakeLists.txt.
  [build]="g++ cmake ninja-build pkgconf ccache mold
           libabsl-dev libboost1.81-dev libboost-json1.81-dev libboost-url1.81-dev libcli11-dev libcurl4-openssl-dev
           libfmt-dev libre2-dev libsimdjson-dev libspdlog-dev libssl-dev libyaml-dev
           libcsv-dev libldap-dev libldap-common prometheus-cpp-dev zlib1g-dev"
  [test]="libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev"
  [python]="python3 python3-venv ca-certificates"
  # The libraries are those that slapd needs. The shells try the completions, and libfaketime sets clocks.
  [programs]="curl ca-certificates openssl libltdl7 libodbc2 libwrap0 fish zsh libfaketime"
  [node]=""
  [browser]="chromium"
  [package]="dpkg-dev file"
  [image]="umoci ca-certificates"
  # For the tests on a real node. The libraries are runc's and containerd's.
  [kubelet]="iproute2 util-linux mount libseccomp2 openjdk-17-jre-headless"
  [operators]="iproute2 util-linux"
  [lint]="clang-22 clang-format-22 clang-tidy-22"
  # llvm-22 has the symbolizer, which puts names and lines into a stack trace.
  [sanitizers]="clang-22 libclang-rt-22-dev llvm-22"
)

has_node() {
  command -v npm > /dev/null && node --eval 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' 2> /dev/null
}

wanted=()
for group in "$@"; do
  # The build embeds the web UI. Debian's Node would displace one from elsewhere, and any from 18 on will do.
  if [[ $group == build || $group == node ]] && ! has_node; then wanted+=(nodejs npm); fi
  wanted+=(${groups[$group]})
done
((${#wanted[@]} > 0)) || exit 0

if ! is_debian_12; then
  say "this is not Debian 12, so nothing is installed. You need your system's equivalents of: ${wanted[*]}"
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  status=$(dpkg-query --show --showformat=' ${db:Status-Status}' "$package" 2> /dev/null || true)
  [[ $status == *" installed"* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

say "installing missing Debian packages: ${missing[*]}"
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes -qq --no-install-recommends --no-remove "${missing[@]}" ||
  fail "apt-get failed. If it has to remove packages that conflict, decide for yourself: apt-get install ${missing[*]}"
