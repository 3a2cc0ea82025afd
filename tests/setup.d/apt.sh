# shellcheck shell=bash
# Installs Debian's or Ubuntu's packages.

apt_get() {
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
        -o Dpkg::Use-Pty=0 "$@" >/dev/null
}

# Prints those of the packages that are not installed. NAME? counts only if apt knows it.
missing_packages() {
    local name
    for name; do
        [ "$name" != newest-libclang ] ||
            name=$(apt-cache pkgnames libclang- | sed -n '/^libclang-[0-9]*-dev$/p' | sort -V | tail -n 1)
        if [ -z "$name" ] ||
            [ "$(dpkg-query -Wf '${db:Status-Status}\n' "${name%\?}" 2>/dev/null | uniq)" = installed ]; then
            continue
        fi
        if [[ $name != *\? || $(LC_ALL=C apt-cache policy "${name%\?}") =~ Candidate:\ [0-9] ]]; then
            echo "${name%\?}"
        fi
    done
}

# apt_install PACKAGE...
apt_install() {
    local missing
    [ $# -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get, so nothing is installed. Debian's names for what is needed: ${*%\?}"
        return
    fi
    mapfile -t missing < <(missing_packages "$@")
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || command -v sudo >/dev/null ||
        die "packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
    apt_get update || echo "apt-get update failed; trying the package lists at hand." >&2
    mapfile -t missing < <(missing_packages "$@")
    echo "Installing ${missing[*]}"
    apt_get install -y --no-install-recommends "${missing[@]}" ||
        die "apt-get failed. Install these some other way: ${missing[*]}"
}
