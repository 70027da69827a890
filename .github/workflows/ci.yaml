name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    # The tests end orphaned processes, which only an init reaps.
    container: {image: "debian:12", options: --init}
    timeout-minutes: 90
    env:
      CCACHE_DIR: /var/cache/ccache
      CCACHE_MAXSIZE: 1G
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git make zstd
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/cache@v4
        with:
          path: /var/cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run

  publish:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates gh git make skopeo
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - run: make image package programs
      - name: Check that the tag names this version
        run: test "$(build/alicorn --version)" = "alicorn ${GITHUB_REF_NAME#v}"
      - name: Publish the image, the chart and the packages
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          version=${GITHUB_REF_NAME#v}
          registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}

          skopeo login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          skopeo copy oci-archive:build/alicorn-image.tar "docker://$registry/alicorn:$version"

          # The published chart uses the published image.
          sed --in-place "s|repository: alicorn$|repository: $registry/alicorn|" deploy/helm/alicorn/values.yaml
          sed --in-place "/image: /s|default \"alicorn\"|default \"$registry/alicorn\"|" \
            deploy/helm/alicorn/templates/_workload.tpl
          build/programs/helm package deploy/helm/alicorn --destination build/packages
          build/programs/helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          build/programs/helm push "build/packages/alicorn-$version.tgz" "oci://$registry/charts"

          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --notes-file CHANGELOG.md \
            build/packages/* build/alicorn-image.tar
