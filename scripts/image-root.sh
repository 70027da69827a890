#!/usr/bin/env bash
# Fills a new folder with the image's files: the binary, and what it needs of this Debian system's packages.
#   image-root.sh BINARY FOLDER
set -euo pipefail
source "$(dirname "$0")/common.sh"

readonly binary=$1 root=$2
# The chart's preStop hook runs it.
readonly sleep=/bin/sleep
# Their code is compiled into the binary, or their data is copied below.
readonly embedded=(libboost1.81-dev libcli11-dev ca-certificates)

is_debian_12 || fail "the image is made of Debian 12's packages. On another system, build the Dockerfile."
umask 022
mkdir "$root"

# Debian's packages list some files under /lib or /bin, which are links into /usr.
package_of() {
  local path=$(realpath "$1")
  { dpkg-query --search "$path" "${path#/usr}" 2> /dev/null || true; } | grep --max-count=1 --only-matching '^[^:]*' ||
    fail "$1 belongs to no package, so the image could name neither its version nor its licence."
}

write() { install -D --mode=644 /dev/stdin "$root$1"; }

install -D --strip "$binary" "$root/usr/bin/alicorn"
install -D --mode=644 "$(dirname "$0")/../LICENSE" "$root/usr/share/doc/alicorn/copyright"

packages=("${embedded[@]}")
for file in "$sleep" $(ldd "$binary" "$sleep" | grep --only-matching '\s/[^ ]*' | sort --unique); do
  install -D "$file" "$root$file"
  packages+=("$(package_of "$file")")
done

# Image scanners read the list of packages from status.d.
for package in $(printf '%s\n' "${packages[@]}" | sort --unique); do
  dpkg-query --status "$package" | write "/var/lib/dpkg/status.d/$package"
  write "/usr/share/doc/$package/copyright" < "/usr/share/doc/$package/copyright"
done
cp --recursive /usr/share/common-licenses "$root/usr/share"
write /etc/os-release < /usr/lib/os-release
write /etc/debian_version < /etc/debian_version

# None of these is copied from /etc, where this machine's own authorities, accounts and servers are.
awk 1 /usr/share/ca-certificates/mozilla/*.crt | write /etc/ssl/certs/ca-certificates.crt
write /etc/ldap/ldap.conf <<< 'TLS_CACERT /etc/ssl/certs/ca-certificates.crt'
write /etc/nsswitch.conf << END
passwd: files
group: files
hosts: files dns
END
write /etc/passwd << END
root:x:0:0::/:/sbin/nologin
alicorn:x:4444:4444::/:/sbin/nologin
nobody:x:65534:65534::/:/sbin/nologin
END
write /etc/group << END
root:x:0:
alicorn:x:4444:
nogroup:x:65534:
END
