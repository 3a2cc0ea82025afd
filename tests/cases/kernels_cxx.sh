# shellcheck shell=bash
# `cuda-dyn kernels`: templates, the types of C++ headers, and names that belong to others.

# shellcheck source=tests/kernels/lib.sh
. "$ROOT/tests/kernels/lib.sh"

test_templates_behind_pointers() {
    prepare
    cat >k.cu <<'END'
namespace { template <class T> struct Box { T v[__CUDA_ARCH__ / 100]; }; }
template <class T> struct List { struct Node { Box<T> *box; }; Node *first; };
template <class T> struct Opaque;
template <int N> struct Endless { Endless<N + 1> *next; };
__global__ void k(List<float> *list, Opaque<int> *opaque, Endless<0> *endless) {}
END
    refuses 'takes 36 bytes on sm_90, but 32 on sm_80' kernels k.cu --arch compute_80
    kernels k.cu 2>notes
    has notes 'Endless<8> lies behind too many pointers'
    printf '#include "kernels.h"\nextern char holds[sizeof(Box_float) == 36 ? 1 : -1];\n' >use.c
    gcc -std=c99 "${USE[@]}" use.c
}

test_cxx_programs_pass_their_own_types() {
    prepare
    mkdir inc
    echo '#define REAL float' >inc/real.h
    cat >both.h <<'END'
#pragma once
struct Vec { float x, y; };
#ifdef __cplusplus
struct Opt { int n; Vec v; };
#endif
END
    cat >own.hpp <<'END'
#pragma once
#include <real.h>
#ifndef COUNT
#define COUNT int
#endif
class Secret { int n; public: int get() const { return n; } };
class Params { public: COUNT n = 0; Secret *secret; struct { short a[2]; } inner; };
enum Plain { First, Second };
namespace geo {
enum class Mode : char { Add, Negate };
template <class T, int N> struct Row { T at[N]; Row *next; Mode mode; };
using real = REAL;
inline auto twice(int n) { return 2 * n; }
}
END
    cat >k.cu <<'END'
#include "both.h"
#include "own.hpp"
struct Local { geo::Row<int, 2> *row; Params params; };
__global__ void k(Opt o, Params p, geo::Row<float, 3> *row, geo::Mode m, Plain e, geo::real r) {}
__global__ void other(Local local) {}
END
    kernels k.cu -I inc
    kernels k.cu -I inc 2>notes # from the cache
    equal "$(cat notes)" ''
    cat >call <<'END'
void call(cuda_dyn_launch l, geo::Row<float, 3> *row, Local local) {
    k_launch(l, Opt(), Params(), row, geo::Mode::Add, Second, 1.0f);
    k_launch(l, Opt(), local.params, row->next, geo_Mode_Negate, First, geo::real());
}
END
    { printf '#include "%s"\n' own.hpp both.h kernels.h && cat call; } >before.cpp
    { printf '#include "%s"\n' kernels.h own.hpp both.h && cat call; } >after.cpp
    g++ -std=c++14 "${USE[@]}" -Iinc before.cpp after.cpp
    if command -v clang++ >/dev/null; then clang++ -std=c++14 "${USE[@]}" -Iinc after.cpp; fi
    refuses Params_must_have_its_layout g++ "${USE[@]}" -Iinc -DCOUNT=float after.cpp
    # Whoever could not include own.hpp gets its types restated.
    printf '#include "kernels.h"\nchar mode = geo_Mode_Add;\nstruct geo_Row_int_2 row;\nOpt o;\n' >restated.c
    gcc -std=c99 "${USE[@]}" restated.c
    g++ -xc++ "${USE[@]}" restated.c
    g++ -xc++ "${USE[@]}" -Iinc -std=c++11 restated.c
    g++ -xc++ "${USE[@]}" -Iinc -DCUDA_DYN_RESTATED_TYPES restated.c
}

test_cxx_headers_that_cannot_be_included() {
    prepare
    printf '#pragma once\nstruct P { int n = 0; };\n' >a.hpp
    printf '#pragma once\nstruct P { double d = 0; };\n' >b.hpp
    printf '#pragma once\nstruct Q { int n = 0; };\nint counter;\n' >symbol.hpp
    printf '#pragma once\nstruct R {\n#ifdef __CUDACC__\nint m;\n#endif\nint n = 0; };\n' >differs.hpp
    printf '#include "%s.hpp"\n' a symbol differs >a.cu
    echo '__global__ void a(P p, Q q, R r) {}' >>a.cu
    printf '#include "b.hpp"\n__global__ void b(P p) {}\n' >b.cu
    kernels a.cu b.cu 2>notes
    has notes 'b.hpp restated, as C does, since its name P' 'not inline' 'R takes 8 bytes on the device'
    printf '#include "%s"\n' kernels.h a.hpp >use.cpp
    echo 'static_assert(sizeof(P) == 4 && sizeof(b_P) == 8 && sizeof(R) == 8, "");' >>use.cpp
    g++ "${USE[@]}" use.cpp
}

test_cxx_headers_may_include_the_same() {
    prepare
    printf '#pragma once\n%s\n' 'typedef struct tag { bool b; } C;' >c.h
    printf '#pragma once\n%s\n' 'struct Common { int n = 0; }; typedef struct Common Common;' >common.hpp
    local name
    for name in A B; do
        printf '#pragma once\n#include "c.h"\n#include "common.hpp"\nusing real = float;\n' >$name.hpp
        echo "struct $name { C c = {}; };" >>$name.hpp
    done
    printf '#include "A.hpp"\n__global__ void a(A a) {}\n' >a.cu
    printf '#include "B.hpp"\n__global__ void b(B b, Common *c) {}\n' >b.cu
    kernels a.cu b.cu 2>notes
    equal "$(cat notes)" ''
    printf '#include "%s"\n' A.hpp kernels.h B.hpp >use.cpp
    g++ "${USE[@]}" use.cpp
}

test_a_system_type_behind_a_pointer_must_agree() {
    prepare
    mkdir vendor
    printf 'struct P {\n#ifdef __CUDACC__\nfloat n;\n#else\nint n;\n#endif\n};\n' >vendor/p.h
    printf '#include <p.h>\n__global__ void k(P *p) {}\n' >k.cu
    refuses 'P.n is float on the device, but int on the host' kernels k.cu -- -isystem vendor
}

test_names_of_the_c_library_and_the_loader() {
    prepare
    echo 'struct link { int n; };' >shared.h
    cat >k.cu <<'END'
#include "shared.h"
struct index { int i; };
struct time { int t; };
struct cuda_dyn_xyz { char c; };
enum Mode { read, write, signal, read_ };
__global__ void cuda_dyn(struct index i, struct time *t, Mode m, struct link l, cuda_dyn_xyz x) {}
END
    kernels k.cu 2>notes
    has notes 'called '{index_,time_,read__,write_,signal_,cuda_dyn_xyz_,k_cuda_dyn}' in C'
    has kernels.h '#include "shared.h"' k_cuda_dyn_launch
    printf '#include %s\n' '<signal.h>' '"kernels.h"' '<time.h>' '<unistd.h>' >use.c
    echo 'extern char holds[read__ == 0 && read_ == 3 && sizeof(index_) == 4 ? 1 : -1];' >>use.c
    gcc "${USE[@]}" use.c kernels.c
}
