# shellcheck shell=bash
# The docs' examples, and their links.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"

PAGES=("$ROOT"/*.md "$ROOT"/docs/*.md)

# extract LANGUAGE PAGE...: writes each block that is marked "LANGUAGE run" to a file of its own.
extract() {
    awk -v language="$1" '
        $0 == "```" { out = "" }
        out { print > out }
        $0 == "```" language " run" { out = "example" ++count "." language }
    ' "${@:2}"
    [ -e "example1.$1" ] || fail "no $1 example was found"
}

test_c_examples_run() {
    default_pair
    extract c "${PAGES[@]}"
    local example
    for example in example*.c; do
        cc -std=c99 -Wall -Wextra -Werror -I"$PAIR" "${CUDA_FLAGS[@]}" "$example" "$PAIR/cuda_dyn.o" -o example
        ./example
    done
}

# follow PAGE: runs the page's shell examples in order and in one folder, as a reader would.
follow() {
    extract sh "$ROOT/docs/$1"
    mkdir bin
    ln -s "$CUDA_DYN" bin/cuda-dyn
    cat example?.sh >examples
    CUDA_HOME=$TOOLKIT CUDA_12_HOME=$(other_toolkit 12.9) CUDA_13_HOME=$(other_toolkit 13.2) \
    CPATH=$(IFS=: && echo "${CUDA_FLAGS[*]#-I}:$MORE_TOOLKIT/include") PATH=$PWD/bin:$PATH \
        bash -ex examples
}

# The recipes that it does not mark are those of build_systems.sh.
test_pair() {
    need x86_64-w64-mingw32-gcc
    follow pair.md
    needs_no_cuda app
    ./app >output
    grep -q '^GPUs' output || has output "$(sed -n 's/^    \(Using the CPU.*\)/\1/p' "$ROOT/docs/pair.md")"
}

test_nvdec_example() {
    cp "$ROOT"/examples/nvdec/* .
    generate --standalone --libs cuda,nvenc --describe nvdec.ini -I. "${MORE_FLAGS[@]}"
    cc cuda_dyn.c -xc - -o caps <<<'#include "cuda_dyn.h"
        int main(void) { cuvidGetDecoderCaps_checked(&(CUVIDDECODECAPS){.eCodecType = cudaVideoCodec_H264}); }'
    cc -shared -fPIC -xc - -o decoder.so <<<'int puts(const char *);
        int cuvidGetDecoderCaps(int *codec) { return *codec != 4 || puts("H.264") < 0; }'
    equal "$(CUDA_DYN_NVDEC_LIBRARY=$PWD/decoder.so ./caps 2>&1)" H.264
    CUDA_DYN_NVDEC_LIBRARY=/absent ./caps 2>errors
    has errors "failed: CUDA_ERROR_SHARED_OBJECT_INIT_FAILED"
}

test_versions() { follow versions.md; }
test_descriptions() { follow descriptions.md; }

test_every_page_with_a_shell_example_is_followed() {
    local page
    grep -l '^```sh run$' "${PAGES[@]}" | while read -r page; do
        has "$ROOT/tests/cases/docs.sh" "follow ${page##*/}"
    done
}

# anchors_of PAGE: as GitHub makes them from the headings.
anchors_of() {
    sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}' "$1"
}

test_links_lead_somewhere() {
    local page file anchor
    for page in "${PAGES[@]}"; do
        while IFS='#' read -r file anchor; do
            file=$(dirname "$page")/${file:-${page##*/}}
            [ -e "$file" ] || fail "$page links to $file"
            [ -z "$anchor" ] || grep -qxF -- "$anchor" <(anchors_of "$file") ||
                fail "$page links to $file#$anchor"
        done < <(grep -oP '\]\(\K[^):]+(?=\))' "$page")
    done
    for page in "$ROOT"/docs/*.md; do
        has "$ROOT/README.md" "(docs/${page##*/})"
    done
}

test_architecture_names_files_that_exist() {
    local name
    (cd "$ROOT" && find gen src include templates tests -printf '/%p\n') >files
    grep -oP '\x60\K[\w-]+/[\w/.-]*(?=\x60)' "$ROOT/docs/architecture.md" | while read -r name; do
        [[ $name == build/* ]] || grep -q "/${name%/}\$" files || fail "there is no $name"
    done
}

test_every_option_and_description_key_is_documented() {
    local word
    cat "$ROOT"/docs/*.md >manual
    cat "$ROOT/docs/descriptions.md" "$ROOT/gen/libraries/README.md" >keys
    for word in $(for command in run check generate archives link kernels diff doctor; do "$CUDA_DYN" "$command" --help; done |
        grep -oE -- '--[a-z-]+' | grep -vxE -- '--(include|define|output|help.*)' | sort -u); do
        has manual "$word"
    done
    sed '/^\[cxx/,$d; /^\[\(success-from\|missing-result\)/,/^$/d' -s "$ROOT"/gen/libraries/*.ini | grep -oE '^[a-z-]+' | sort -u | while read -r word; do
        has keys "\`$word\`"
    done
}
