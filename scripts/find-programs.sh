#!/usr/bin/env bash
# Fills a folder with links to programs that tests and benchmarks start. Each is taken from $KUBEBUILDER_ASSETS or PATH,
# or else downloaded, once, into the user's cache. With $KUBERNETES, Kubernetes' own programs are of that version.
# With $ETCD, etcd is built from its Go module of that version.
#   find-programs.sh FOLDER PROGRAM...
set -euo pipefail
source "$(dirname "$0")/common.sh"

readonly version=${KUBERNETES:-1.34.3}
readonly helm_version=4.2.0
readonly go_version=1.26.8
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/alicorn
readonly links=$1
shift

# The Debian package of each program that comes from one, and its path there.
declare -A debian=(
  [etcd]="etcd-server usr/bin/etcd"
  [slapd]="slapd usr/sbin/slapd"
  [prometheus]="prometheus usr/bin/prometheus"
  [promtool]="prometheus usr/bin/promtool"
  [containerd]="containerd usr/bin/containerd"
  [containerd-shim-runc-v2]="containerd usr/bin/containerd-shim-runc-v2"
  [ctr]="containerd usr/bin/ctr"
  [runc]="runc usr/sbin/runc"
  [host-local]="containernetworking-plugins usr/lib/cni/host-local"
  [busybox]="busybox-static bin/busybox"
)

[[ $version =~ ^1\.[0-9]+\.[0-9]+$ ]] || fail "KUBERNETES is '$version'. Give a whole version, such as KUBERNETES=1.30.3."
[[ ${ETCD:-3.5.0} =~ ^3\.[0-9]+\.[0-9]+$ ]] || fail "ETCD is '$ETCD'. Give a whole version, such as ETCD=3.6.18."

# Installing the package would start a service, now and at every boot. Unpacking it does not.
unpack_package() {
  say "unpacking Debian's $package into $cache"
  as_root apt-get update -qq
  (cd "$1" && apt-get download -qq -o APT::Sandbox::User="$(id --user --name)" "$package")
  dpkg-deb --extract "$1/$package"_*.deb "$1"
}

install_from_conda_forge() {
  say "installing $packages from conda-forge into $cache"
  "$conda" create --yes --quiet --prefix "$1/env" --override-channels --channel conda-forge $packages
}

download() {
  local url=$1 file=$2 checksum
  say "downloading $url into $cache"
  curl --fail --silent --show-error --location --retry 3 --output "$file" "$url"
  checksum=$(curl --fail --silent --show-error --location --retry 3 "$url.sha256")
  sha256sum --check --quiet <<< "${checksum%% *}  $file" || fail "$url does not match its published checksum."
}

download_kubernetes() {
  download "https://dl.k8s.io/release/v$version/bin/linux/$(dpkg --print-architecture)/$program" "$1/$program"
  chmod +x "$1/$program"
}

download_helm() {
  download "https://get.helm.sh/helm-v$helm_version-linux-$(dpkg --print-architecture).tar.gz" "$1/helm.tar.gz"
  tar --extract --file "$1/helm.tar.gz" --directory "$1" --strip-components 1
}

download_go() {
  download "https://dl.google.com/go/go$go_version.linux-$(dpkg --print-architecture).tar.gz" "$1/go.tar.gz"
  tar --extract --file "$1/go.tar.gz" --directory "$1" --strip-components 1
}

# `go install` refuses etcd's module for its replace directives, which a module that depends on it ignores.
build_etcd() {
  local module=go.etcd.io/etcd/server/v3
  "$0" "$1" go
  say "building etcd $ETCD into $cache"
  (cd "$1" && ./go mod init etcd && ./go get "$module@v$ETCD" && CGO_ENABLED=0 ./go build -o etcd "$module")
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

# Whether one that is already installed will do. The node's programs must suit each other, and BusyBox be static.
may_be_any() {
  case $1 in
    kube*) [[ -z ${KUBERNETES:-} ]] ;;
    etcd) [[ -z ${ETCD:-} ]] ;;
    containerd* | ctr | runc | host-local | busybox) false ;;
    go) [[ $(go env GOVERSION 2> /dev/null) =~ ^go1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)) ;;
    *) true ;;
  esac
}

conda=$(type -P micromamba || type -P conda || true)
mkdir -p "$links"
for program in "$@"; do
  if may_be_any "$program" && path=$(PATH=${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH type -P "$program"); then
    :
  elif [[ $program == etcd && -n ${ETCD:-} ]]; then
    fill_once "etcd-$ETCD" build_etcd
    path=$cache/etcd-$ETCD/etcd
  elif [[ -v debian[$program] ]]; then
    read -r package path <<< "${debian[$program]}"
    fill_once "$package" unpack_package
    path=$cache/$package/$path
  elif [[ $program == helm && -n $conda ]]; then
    packages="kubernetes-helm=$helm_version" fill_once "kubernetes-helm-$helm_version" install_from_conda_forge
    path=$cache/kubernetes-helm-$helm_version/env/bin/helm
  elif [[ $program == helm ]]; then
    fill_once "helm-$helm_version" download_helm
    path=$cache/helm-$helm_version/helm
  elif [[ $program == go && -n $conda ]]; then
    packages="go-nocgo=${go_version%.*}" fill_once "go-nocgo-${go_version%.*}" install_from_conda_forge
    path=$cache/go-nocgo-${go_version%.*}/env/bin/go
  elif [[ $program == go ]]; then
    fill_once "go-$go_version" download_go
    path=$cache/go-$go_version/bin/go
  elif [[ -n $conda ]]; then
    packages="kubernetes-server=$version kubernetes-client=$version" \
      fill_once "kubernetes-$version" install_from_conda_forge
    path=$cache/kubernetes-$version/env/bin/$program
  else
    fill_once "$program-$version" download_kubernetes
    path=$cache/$program-$version/$program
  fi
  [[ -x $path ]] || fail "$path is missing. Delete $cache and try again, or put $program in \$KUBEBUILDER_ASSETS."
  ln --symbolic --force "$(realpath "$path")" "$links/$program"
done
