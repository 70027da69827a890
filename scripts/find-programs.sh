#!/usr/bin/env bash
# Fills a folder with links to etcd, slapd, Prometheus and the Kubernetes programs that tests and benchmarks start. Each
# is taken from $KUBEBUILDER_ASSETS or PATH, or else downloaded, once, into the user's cache.
#   find-programs.sh FOLDER
set -euo pipefail
source "$(dirname "$0")/common.sh"

readonly version=1.34.3
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/alicorn
readonly links=$1

# Installing the package would start a service, now and at every boot. Unpacking it does not.
unpack_package() {
  say "unpacking Debian's $package into $cache"
  as_root apt-get update -qq
  (cd "$1" && apt-get download -qq -o APT::Sandbox::User="$(id --user --name)" "$package")
  dpkg-deb --extract "$1/$package"_*.deb "$1"
}

install_from_conda_forge() {
  say "installing Kubernetes $version from conda-forge into $cache"
  "$conda" create --yes --quiet --prefix "$1/env" --override-channels --channel conda-forge \
    "kubernetes-server=$version" "kubernetes-client=$version"
}

download_release() {
  local url checksum
  url=https://dl.k8s.io/release/v$version/bin/linux/$(dpkg --print-architecture)/$program
  say "downloading $url into $cache"
  curl --fail --silent --show-error --location --retry 3 --output "$1/$program" "$url"
  checksum=$(curl --fail --silent --show-error --location --retry 3 "$url.sha256")
  sha256sum --check --quiet <<< "$checksum  $1/$program" || fail "$url does not match its published checksum."
  chmod +x "$1/$program"
}

# Has a function fill a folder of the cache, unless an earlier run got to the end of that.
fill_once() {
  local folder=$cache/$1 fill=$2
  [[ -e $folder/.complete ]] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  "$fill" "$folder"
  touch "$folder/.complete"
}

conda=$(type -P micromamba || type -P conda || true)
mkdir -p "$links"
for program in etcd slapd prometheus promtool kube-apiserver kube-controller-manager kube-scheduler kubectl; do
  if path=$(PATH=${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH type -P "$program"); then
    :
  elif [[ $program == etcd ]]; then
    package=etcd-server fill_once etcd unpack_package
    path=$cache/etcd/usr/bin/etcd
  elif [[ $program == slapd ]]; then
    package=slapd fill_once slapd unpack_package
    path=$cache/slapd/usr/sbin/slapd
  elif [[ $program == prometheus || $program == promtool ]]; then
    package=prometheus fill_once prometheus unpack_package
    path=$cache/prometheus/usr/bin/$program
  elif [[ -n $conda ]]; then
    fill_once "kubernetes-$version" install_from_conda_forge
    path=$cache/kubernetes-$version/env/bin/$program
  else
    fill_once "$program-$version" download_release
    path=$cache/$program-$version/$program
  fi
  [[ -x $path ]] || fail "$path is missing. Delete $cache and try again, or put $program in \$KUBEBUILDER_ASSETS."
  ln --symbolic --force "$(realpath "$path")" "$links/$program"
done
