#!/usr/bin/env bash
# Builds the operators that tests/operators runs, once for each version, and Go first if it is missing.
# Each gets a folder with its `program`, and with `source`, a link to its Go module, which has its manifests.
#   build-operators.sh FOLDER
set -euo pipefail
source "$(dirname "$0")/common.sh"

# The name, the Go module, its version, and the program's package in the module.
readonly operators=(
  "kuberay github.com/ray-project/kuberay/ray-operator v1.5.2"
  "mpi-operator github.com/kubeflow/mpi-operator v0.7.0 cmd/mpi-operator"
  "jobset sigs.k8s.io/jobset v0.10.1"
  "trainer github.com/kubeflow/trainer/v2 v2.1.0 cmd/trainer-controller-manager"
)

root=$(realpath --canonicalize-missing "$1")
for operator in "${operators[@]}"; do
  read -r name module version package <<< "$operator"
  folder=$root/$name
  [[ -e $folder/.complete-$version && -e $folder/source ]] && continue

  "$(dirname "$0")/find-programs.sh" "$root" go
  say "building $name $version into $folder"
  rm -rf "$folder"
  # The tests give the operators little work, and Go compiles sooner without optimising.
  CGO_ENABLED=0 GOBIN=$folder "$root/go" install -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' \
    "$module${package:+/$package}@$version"
  mv "$folder"/* "$folder/program"
  ln --symbolic "$("$root/go" list -m -f '{{.Dir}}' "$module@$version")" "$folder/source"
  touch "$folder/.complete-$version"
done
