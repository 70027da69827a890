#!/usr/bin/env bash
# Makes an OCI archive of the image, with no container engine and no registry. The Dockerfile sets the same settings.
#   make-image.sh BINARY ARCHIVE
set -euo pipefail
source "$(dirname "$0")/common.sh"

readonly binary=$1 archive=$2
version=$("$binary" --version)
readonly version=${version#alicorn }
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
# What the chart's default, alicorn:VERSION, means to a kubelet.
readonly image=$scratch/oci:docker.io/library/alicorn:$version

"$(dirname "$0")/image-root.sh" "$binary" "$scratch/root"
tar --create --file "$scratch/layer.tar" --sort=name --owner=0 --group=0 --numeric-owner --directory "$scratch/root" .

umoci init --layout "$scratch/oci"
umoci new --image "$image"
umoci raw add-layer --image "$image" "$scratch/layer.tar"
umoci config --image "$image" --no-history \
  --config.user 4444:4444 --config.env PATH=/usr/bin:/bin --config.entrypoint alicorn --config.cmd --help \
  --config.exposedports 9080/tcp --config.exposedports 9089/tcp \
  --config.label org.opencontainers.image.title=Alicorn \
  --config.label 'org.opencontainers.image.description=Multi-tenant batch scheduler for Kubernetes' \
  --config.label org.opencontainers.image.licenses=Apache-2.0 \
  --config.label "org.opencontainers.image.version=$version"
umoci gc --layout "$scratch/oci"

chmod --recursive a+rX "$scratch/oci"
tar --create --file "$archive" --owner=0 --group=0 --directory "$scratch/oci" oci-layout index.json blobs
say "made $archive, $(du --human-readable "$archive" | cut --fields=1), with the image alicorn:$version"
