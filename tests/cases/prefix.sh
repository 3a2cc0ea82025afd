# shellcheck shell=bash
# --prefix renames all of the loader's text, and none of anyone else's.

test_text_of_the_user_and_the_library_keeps_its_names() {
    cat >t.h <<'END'
#define T_LEVEL CUDA_DYN_MY_FLAG
typedef enum { CUDA_DYN_T_FINE, CUDA_DYN_T_ABSENT } t_status;
t_status cuda_dyn_t_run(int cuda_dyn_count);
extern int t_total;
static inline int t_more(void) { return t_total + CUDA_DYN_MY_FLAG; }
END
    printf '#define CUDA_DYN_MY_FLAG 3\n#include <t.h>\n' >wrapper.h
    describe_library t '[status]\ntype = t_status\nmissing-library = CUDA_DYN_T_ABSENT'
    sed -i 's/libt.so/cuda_dyn_t.so/' t.ini
    cat >main.c <<'END'
#include "my_dyn.h"
int main(void) { return cuda_dyn_t_run_checked(1) != CUDA_DYN_T_ABSENT || T_LEVEL != 3; }
END
    local how
    for how in generate 'generate --standalone' archives; do
        # shellcheck disable=SC2086
        "$CUDA_DYN" $how wrapper.h --describe t.ini -I. --prefix my -o "$how"
        if [ "$how" = archives ]; then set -- -Larchives -lt; else set -- "$how/my_dyn.c"; fi
        cc -Wall -Werror -I. -I"$how" main.c "$@" -o app
        ./app 2>errors
        has errors cuda_dyn_t_run CUDA_DYN_T_ABSENT cuda_dyn_t.so
    done
}

# The marks that loaders share begin with cudadyn_.
test_no_name_of_the_default_loader_is_left() {
    local old file
    old=$(other_toolkit 12.9)
    generate --prefix my --libs all -o all 2>notes
    generate --prefix my --libs cudart,cublaslt --standalone --toolkit "$old" --also-toolkit "$old" -o majors 2>notes
    "$CUDA_DYN" generate --prefix my --describe "$ROOT/examples/descriptions/sqlite.ini" -o data 2>notes
    "$CUDA_DYN" archives --toolkit "$TOOLKIT" --prefix my --libs cudart -o archives
    for file in {all,majors,data}/my_dyn.[ch] archives/*.[ah]; do
        lacks "$file" cuda_dyn CUDA_DYN
    done
}
