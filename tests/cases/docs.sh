# shellcheck shell=bash
# The docs' examples, and their links.

# extract LANGUAGE: writes each block that is marked "LANGUAGE run" to a file of its own.
extract() {
    awk -v language="$1" '
        $0 == "```" { out = "" }
        out { print > out }
        $0 == "```" language " run" { out = "example" ++count "." language }
    ' "$ROOT"/README.md "$ROOT"/docs/*.md
    [ -e "example1.$1" ] || fail "no $1 example was found"
}

test_c_examples_run() {
    default_pair
    extract c
    local example
    for example in example*.c; do
        cc -std=c99 -Wall -Wextra -Werror -I"$PAIR" "${CUDA_FLAGS[@]}" "$example" "$PAIR/cuda_dyn.o" -o example
        ./example
    done
}

test_shell_examples_run() {
    extract sh
    mkdir bin
    ln -s "$CUDA_DYN" bin/cuda-dyn
    local example
    for example in example*.sh; do
        mkdir "${example%.sh}"
        CPATH=$(IFS=: && echo "${CUDA_FLAGS[*]#-I}") CUDA_HOME=$TOOLKIT PATH=$PWD/bin:$PATH \
            env -C "${example%.sh}" bash -ex "../$example"
    done
}

test_links_lead_somewhere() {
    local page target
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        while read -r target; do
            [ -e "$(dirname "$page")/$target" ] || fail "$page links to $target"
        done < <(grep -oP '\]\(\K[^):#]+(?=[)#])' "$page")
    done
}

test_every_option_and_description_key_is_documented() {
    local word
    cat "$ROOT"/docs/*.md >manual
    for word in $(for command in generate kernels diff doctor; do "$CUDA_DYN" "$command" --help; done |
        grep -oE -- '--[a-z-]+' | grep -vxE -- '--(include|define|output|help.*)' | sort -u); do
        has manual "$word"
    done
    sed '/^\[cxx/,$d; /^\[\(success-from\|missing-result\)/,/^$/d' -s "$ROOT"/gen/libraries/*.ini | grep -oE '^[a-z-]+' | sort -u | while read -r word; do
        has "$ROOT/docs/descriptions.md" "\`$word\`"
    done
}
