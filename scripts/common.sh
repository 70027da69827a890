# Sourced by the other scripts.

say() { echo "alicorn: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

is_debian_12() { grep --quiet --no-messages '^VERSION_CODENAME=bookworm' /etc/os-release; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo > /dev/null; then
    sudo "$@"
  else
    fail "there is no sudo here. Run this as root, then try again: $*"
  fi
}
