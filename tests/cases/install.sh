# shellcheck shell=bash
# make install, uninstall, dist and deb, and the files that they install.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"

# does_main_job GENERATOR
does_main_job() {
    "$1" generate --libs cuda --toolkit "$TOOLKIT" -o gen
    cc "$ROOT/tests/consumers/app.c" gen/cuda_dyn.c -Igen "${CUDA_FLAGS[@]}" -ldl -pthread -o app
    app_works ./app
}

commands() {
    "$CUDA_DYN" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

options_of() {
    "$CUDA_DYN" "$1" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p' | sort
}

test_install_and_uninstall() {
    mkdir -p "stage é/opt/it's mine/bin"
    touch "stage é/opt/it's mine/bin/other"
    (umask 077 && make_around_generator install DESTDIR="$PWD/stage é" PREFIX="/opt/it's mine")
    (cd "stage é/opt/it's mine" && find . -mindepth 1 -printf '%P %m\n') >files
    has files "bin/cuda-dyn 755" "share 755" "share/man/man1/cuda-dyn.1 644" \
        share/pkgconfig/cuda-dyn.pc share/cmake/cuda-dyn/cuda-dyn-config.cmake \
        share/doc/cuda-dyn/LICENSE share/doc/cuda-dyn/docs/pair.md
    if grep -rlF "$PWD" "stage é"; then fail "an installed file names DESTDIR"; fi

    make -sC "$ROOT" uninstall DESTDIR="$PWD/stage é" PREFIX="/opt/it's mine"
    equal "$(find "stage é" -type f -o -name '*cuda-dyn*')" "stage é/opt/it's mine/bin/other"
}

test_archive_is_reproducible_and_whole() {
    need git
    make_repository origin
    git clone -q "file://$PWD/origin" "my clone"
    make -sC "my clone" dist
    make -sC origin dist
    cmp origin/build/*.tar.gz "my clone"/build/*.tar.gz

    mkdir "my source"
    tar -xf "my clone"/build/*.tar.gz -C "my source" --strip-components=1
    diff -r -x .git -x build "my clone" "my source"
}

test_archive_builds_and_installs() {
    slow
    copy_checkout "my source"
    make -sC "my source" -j2 CFLAGS=-O0
    make -C "my source" install PREFIX="$PWD/prefix" >log
    lacks log " -c "
    rm -rf "my source"

    does_main_job prefix/bin/cuda-dyn
    generate --libs cuda -o reference
    diff -r reference gen
}

test_build_folder_remembers_its_libclang() {
    mkdir -p "$CACHE"/llvm-{a,b}/include/clang-c
    touch "$CACHE"/llvm-{a,b}/include/clang-c/Index.h
    local make=(make -sC "$ROOT" BUILD="$PWD/build") choice
    for choice in "$CACHE"/llvm-{a,b}; do
        "${make[@]}" LLVM_PREFIX="$choice" "$PWD/build/llvm-prefix"
        "${make[@]}" print-flags >flags
        has flags "$choice/include"
    done
}

test_debian_package() {
    need dpkg-deb dpkg-shlibdeps
    # The inner make must not compile either.
    make_around_generator deb MAKE="make $(printf -- "--assume-old=$CACHE/build-$$/%s " cuda-dyn libexec/cuda-dyn/generator)"
    local package
    package=$(echo "$CACHE/build-$$"/cuda-dyn_*.deb)
    dpkg-deb --field "$package" Depends >depends
    has depends libclang1- libclang-common- libglib2.0-0 libc6-dev
    equal "cuda-dyn $(dpkg-deb --field "$package" Version)" "$("$CUDA_DYN" --version | sed -n 1p)"
    dpkg-deb --contents "$package" >contents
    has contents man1/cuda-dyn.1.gz doc/cuda-dyn/copyright zsh/vendor-completions/_cuda-dyn
    dpkg-deb --extract "$package" unpacked
    does_main_job unpacked/usr/bin/cuda-dyn
}

test_packaging_is_not_embedded() {
    lacks "$CUDA_DYN" templates/package
}

test_pkg_config() {
    installed
    equal "cuda-dyn $(pkg-config --modversion cuda-dyn)" "$("$CUDA_DYN" --version | sed -n 1p)"
    local program
    program=$(pkg-config --variable=cuda_dyn cuda-dyn)
    [ "${program//\\/}" -ef "$PREFIX/bin/cuda-dyn" ] || fail "cuda_dyn is $program"
}

test_man_page() {
    need man
    installed
    LC_ALL=C MANWIDTH=200 man --warnings -l "$PREFIX/share/man/man1/cuda-dyn.1" >page 2>warnings
    equal "$(cat warnings)" ""
    has page "-o, --output=DIR" "Write to DIR" "cuda-dyn diff [OPTION...] TOOLKIT_A TOOLKIT_B" \
        "cuda-dyn generate --libs cuda,cublas -o gen"
    local command options
    for command in $(commands); do
        mapfile -t options < <(options_of "$command")
        has page "cuda-dyn $command [OPTION...]" "${options[@]}"
    done
}

# Each complete_in_SHELL prints what that shell offers for the last word, one a line.
complete_in_bash() {
    COMP_WORDS=(cuda-dyn "$@") COMP_CWORD=$#
    _cuda_dyn cuda-dyn "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}"
}

complete_in_fish() {
    # shellcheck disable=SC2016
    HOME=$PWD fish --no-config -c 'source $argv[1]; complete -C "cuda-dyn $argv[2]"' -- \
        "$PREFIX/share/fish/vendor_completions.d/cuda-dyn.fish" "$*" | cut -f1
}

complete_in_zsh() {
    zsh -f "$ROOT/tests/consumers/complete.zsh" "$PREFIX/share/zsh/site-functions" "cuda-dyn $*"
}

completes() {
    local complete=complete_in_$1 command
    mkdir some-folder
    touch some-file
    equal "$($complete d | sort | xargs)" "diff doctor"
    for command in $(commands); do
        equal "$($complete "$command" -- | sort -u)" "$(options_of "$command")"
    done
    equal "$($complete generate --toolkit some | tr -d /)" some-folder
    equal "$($complete generate --used-by some-fi)" some-file
    equal "$($complete generate --libs some)" ""
}

test_bash_completion() {
    installed
    # shellcheck disable=SC1091
    . "$PREFIX/share/bash-completion/completions/cuda-dyn"
    completes bash
}

test_zsh_completion() {
    need zsh
    [ -e /dev/pts/ptmx ] || skip "there are no pseudo-terminals"
    installed
    completes zsh
}

test_fish_completion() {
    need fish
    installed
    completes fish
}

test_cmake_package_serves_earlier_versions() {
    need cmake
    installed
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(versions C)
foreach(request 0.0 0.1 0.1.0 0.2 0.3 0.1...<0.2 0.1...0.9 0.99)
  find_package(cuda-dyn ${request} QUIET)
  if(cuda-dyn_FOUND)
    file(APPEND found "${request};")
  endif()
endforeach()
END
    cmake -B out
    equal "$(cat found)" "0.1;0.1.0;0.2;0.3;0.1...0.9;"
}
