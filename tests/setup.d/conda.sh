# shellcheck shell=bash
# Fetches conda-forge's packages into a folder, with micromamba, mamba or conda. Where there is
# none, micromamba's own release is downloaded into build/; MICROMAMBA_MIRROR names a copy of it.

MICROMAMBA_VERSION=2.9.0-0
MICROMAMBA_RELEASES=${MICROMAMBA_MIRROR:-https://github.com/mamba-org/micromamba-releases/releases/download}
declare -A MICROMAMBA_SHA256=(
    [linux-64]=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
    [linux-aarch64]=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7
)
CONDA_PLATFORM=linux-$(uname -m | sed s/x86_64/64/)

download_micromamba() {
    local program=$1 sum=${MICROMAMBA_SHA256[$CONDA_PLATFORM]-}
    local url=$MICROMAMBA_RELEASES/$MICROMAMBA_VERSION/micromamba-$CONDA_PLATFORM
    local remedy="Put micromamba, mamba or conda on PATH, or set CUDA_HOME to a CUDA toolkit."
    [ -n "$sum" ] || die "no micromamba is known for $CONDA_PLATFORM. $remedy"
    command -v curl >/dev/null || apt_install curl ca-certificates
    echo "Downloading $url"
    mkdir -p "${program%/*}"
    curl -fsSL --retry 2 --connect-timeout 30 -o "$program.part" "$url" ||
        die "cannot download micromamba. $remedy"
    if [ "$(sha256sum <"$program.part")" != "$sum  -" ]; then
        rm "$program.part"
        die "the download's SHA-256 is not $sum. $remedy"
    fi
    chmod +x "$program.part"
    mv "$program.part" "$program"
}

run_conda() {
    local client own=$ROOT/build/micromamba
    for client in micromamba mamba conda; do
        if command -v $client >/dev/null; then
            $client "$@"
            return
        fi
    done
    [ -x "$own/bin/micromamba" ] || download_micromamba "$own/bin/micromamba"
    MAMBA_ROOT_PREFIX=$own "$own/bin/micromamba" "$@"
}

# conda_fetch FOLDER NAME=VERSION...: those packages alone, without the libraries they depend on.
conda_fetch() {
    local folder=$1 packages=("${@:2}")
    packages=("${packages[@]/linux-64/$CONDA_PLATFORM}")
    [ "$(cat "$folder/.fetched" 2>/dev/null)" != "${packages[*]}" ] || return 0
    echo "Fetching CUDA headers from conda-forge into ${folder#"$ROOT"/}"
    rm -rf "$folder"
    run_conda create --yes --quiet --no-deps --override-channels --channel conda-forge \
        --prefix "$folder" "${packages[@]}" ||
        die "cannot fetch from conda-forge: ${packages[*]}"
    echo "${packages[*]}" >"$folder/.fetched"
}
