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

# debian_fetch FOLDER RELEASE ARCHITECTURE PACKAGE...: unpacks packages of Debian's non-free there,
# from the mirror that this system uses. Its own package lists are left alone.
debian_fetch() {
    local folder=$1 release=$2 architecture=$3 mirror package
    [ "$(cat "$folder/.fetched" 2>/dev/null)" != "${*:2}" ] || return 0
    command -v apt-get >/dev/null || return 0
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [ -n "$mirror" ] || return 0
    echo "Fetching libraries for $architecture from Debian into ${folder#"$ROOT"/}"
    rm -rf "$folder"
    mkdir -p "$folder/apt/lists/partial"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release non-free" \
        >"$folder/apt/sources.list"
    local apt=(env -C "$folder/apt" apt-get -qq -o "Dir::Etc::SourceList=$folder/apt/sources.list"
        -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt"
        -o "APT::Architectures=$architecture" -o "APT::Sandbox::User=$(id -un)")
    local packages=("${@:4}")
    if ! "${apt[@]}" update || ! "${apt[@]}" download "${packages[@]/%/:$architecture}"; then
        echo "They cannot be fetched, so the tests that need them will be skipped." >&2
        return 0
    fi
    for package in "$folder"/apt/*.deb; do dpkg-deb -x "$package" "$folder"; done
    rm -r "$folder/apt"
    echo "${*:2}" >"$folder/.fetched"
}
