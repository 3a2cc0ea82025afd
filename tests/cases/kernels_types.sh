# shellcheck shell=bash
# `cuda-dyn kernels`: the host and the device must agree on every type, and every name must compile.

# shellcheck source=tests/kernels/lib.sh
. "$ROOT/tests/kernels/lib.sh"

# holds CONDITION...: each is true after kernels.h, in C and in C++, which compile quietly.
holds() {
    local condition
    echo '#include "kernels.h"' >holds.c
    for condition; do echo "extern char holds[($condition) ? 1 : -1];"; done >>holds.c
    gcc -std=c99 "${USE[@]}" holds.c kernels.c
    g++ -std=c++11 -xc++ "${USE[@]}" holds.c
}

# differs NEW OLD PARAMETERS TEXT: a kernel whose types are NEW on sm_90 and OLD on sm_80 is refused.
differs() {
    printf '#if __CUDA_ARCH__ >= 900\n%s\n#else\n%s\n#endif\nextern "C" __global__ void k(%s) {}\n' \
        "$1" "$2" "$3" >k.cu
    refuses "$4" kernels k.cu --arch compute_80
    [ ! -e kernels.h ] || fail 'a refused run wrote something'
}

test_architectures_must_agree() {
    slow
    prepare
    differs 'struct P { int a, b; };' 'struct P { int b, a; };' 'P p' \
        'P has a in place 1 on sm_90, but place 2 on sm_80'
    differs 'struct Q { unsigned n; }; struct P { Q *q[2]; };' 'struct Q { int n; }; struct P { Q *q[2]; };' \
        'const P *p' 'Q.n is unsigned int on sm_90, but int on sm_80'
    differs 'enum E { A, NEW, B };' 'enum E { A, B };' 'E e' 'B is 2 on sm_90, but 1 on sm_80'
    differs 'typedef float T;' 'typedef int T;' 'T **rows' 'rows[0][0] is float on sm_90, but int'
    differs 'class P { unsigned a : 3, b : 5; };' 'class P { unsigned a : 4, b : 4; };' 'P p' \
        'P.a lies in 3 bits at bit 0 on sm_90, but 4 bits'
    cat >k.cu <<'END'
struct P { decltype(sizeof(int)) n[__CUDA_ARCH__ == 750 ? 1 : 2]; };
#if __CUDA_ARCH__ < 900
__global__ void older(P *p) {}
#endif
END
    refuses 'P takes 16 bytes on sm_80, but 8 on sm_75' kernels k.cu --arch compute_75,compute_80
    kernels k.cu --arch compute_80 2>notes
    has notes 'older gets no typed launcher, since it is not compiled for the highest'
    mkdir vendor
    echo 'struct P { char room[__CUDA_ARCH__]; };' >vendor/p.h
    printf '#include <p.h>\n__global__ void k(P *p) {}\n' >k.cu
    refuses 'P takes 900 bytes on sm_90, but 800' kernels k.cu --arch compute_80 -- -isystem vendor
}

test_harmless_differences_pass() {
    prepare
    cat >p.h <<'END'
#include <stdint.h>
#ifdef __CUDACC__
#include <cuda_fp16.h>
typedef __half half_t;
typedef float2 pair_t;
typedef float *address_t;
#else
typedef uint16_t half_t;
typedef struct { float re, im; } pair_t;
typedef unsigned long long address_t;
#endif
#ifdef __cplusplus
enum class Mode { Add, Negate };
enum class Level : uint8_t { Low };
#else
typedef enum { Mode_Add, Mode_Negate } Mode;
typedef uint8_t Level;
#endif
enum __attribute__((packed)) Small { TINY = 3 };
struct Node {
    pair_t pair;
    half_t half;
    enum Small small_one;
    address_t address;
    struct Inner { int64_t wide; enum { LEFT, RIGHT = -2 } side; } inner[2];
    __extension__ union { int whole; float part; };
    const struct Node *next;
    void (*callback)(int);
    unsigned bits : 3;
    bool flag;
#ifdef __CUDA_ARCH__
    __device__ int helper() const { return whole; }
#endif
};
END
    cat >k.cu <<'END'
#include "p.h"
#if __CUDA_ARCH__ >= 900
struct Unused { int n; };
enum Kind { PLAIN, FANCY };
#else
enum Kind { PLAIN };
#endif
__global__ void k(const Node *node, Mode mode, Level level, Small small, Kind kind) {}
END
    kernels k.cu --arch compute_80 2>notes
    equal "$(cat notes)" ''
    holds 'TINY == 3' 'FANCY == 1' 'sizeof(Small) == 1' 'sizeof(Level) == 1'
    if command -v clang >/dev/null; then
        clang -std=c99 "${USE[@]}" holds.c
        clang -std=c++11 -xc++ "${USE[@]}" -Wno-nested-anon-types holds.c
    fi
}

test_the_host_must_agree() {
    prepare
    printf '#include "p.h"\n__global__ void k(const P *p) {}\n' >k.cu
    printf '#ifdef __CUDA_ARCH__\n%s\n#else\n%s\n#endif\n' 'typedef struct { float scale; } P;' \
        'typedef struct { int scale; } P;' >p.h
    refuses 'P.scale is float on the device, but int in C' kernels k.cu
    printf 'enum E { A,\n#ifdef __CUDACC__\nEXTRA,\n#endif\nB };\nstruct P { enum E e; float rest[]; };\n' >p.h
    refuses 'B is 2 on the device, but 1 in C' kernels k.cu
    printf 'class P {\n#ifdef __CUDA_ARCH__\nint n;\n#endif\nint m;\n};\n' >p.h
    refuses 'P takes 8 bytes on the device, but 4 on the host' kernels k.cu
    # A header that only the host reads is watched like the others.
    printf '#ifdef __CUDACC__\n#define REAL float\n#else\n#include "host.h"\n#endif\ntypedef REAL P;\n' >p.h
    echo '#define REAL float' >host.h
    kernels k.cu
    echo '#define REAL int' >host.h
    refuses 'P is float on the device, but int in C' kernels k.cu
}

test_the_programs_macros_must_agree() {
    prepare
    cat >p.h <<'END'
#ifndef SCALE
#define SCALE float
#endif
#ifndef COUNT
#define COUNT int
#endif
#ifndef ITEM
#define ITEM long
#endif
#ifndef FIRST
#define FIRST 0
#endif
#ifndef PART
#define PART A
#endif
#ifndef ORDER
#define ORDER x, y
#endif
struct A { int n; };
struct B { float n; };
enum Mode { OFF = FIRST, ON };
typedef struct {
    SCALE scale;
    struct { COUNT counts[2][3]; short ORDER; } inner;
    const ITEM *items;
    struct PART *part;
    enum Mode mode;
} P;
END
    printf '#include "p.h"\n__global__ void k(P p) {}\n' >k.cu
    kernels k.cu -- -DCOUNT=unsigned
    local language macro
    for language in c c++; do
        gcc -x"$language" "${USE[@]}" -DCOUNT=unsigned kernels.c
        gcc -x"$language" "${USE[@]}" -DCOUNT=unsigned -DITEM='long long' kernels.c
        refuses P_must_have_its_layout gcc -x"$language" "${USE[@]}" kernels.c
        for macro in SCALE=int ITEM=double ITEM='unsigned long' FIRST=1 PART=B ORDER=y,x; do
            refuses must_have_its_layout gcc -x"$language" "${USE[@]}" -DCOUNT=unsigned -D"$macro" kernels.c
        done
    done
}

test_enumerators_keep_their_values() {
    prepare
    cat >k.cu <<'END'
enum Flag : bool { No, Yes };
enum class Byte : unsigned char { Top = 255 };
enum class Tiny : signed char { Least = -128 };
enum Unit : char16_t { Last = 0xffff };
enum Wide : unsigned long long { One = 1, Huge = ~0ull };
enum Color { Red, Green, Blue, Alpha };
struct Pixel { Color color : 2; enum { Odd, Even } parity; };
__global__ void k(Flag f, Byte b, Tiny t, Unit u, Wide w, Pixel p) {}
END
    kernels k.cu
    kernels k.cu 2>notes
    has notes 'C does not get Huge, since' 'C does not get Odd, Even, since'
    has kernels.h 'unsigned int color : 2;'
    holds 'Yes == 1' 'Byte_Top == 255' 'Tiny_Least == -128' 'Last == 0xffff' 'One == 1' 'sizeof(Wide) == 8'
}

test_packing_spares_an_inner_struct() {
    prepare
    echo 'struct __attribute__((packed)) P { char c; struct { char a; int b; } inner[2]; };' >k.cu
    echo '__global__ void k(P p) {}' >>k.cu
    kernels k.cu
    kernels k.cu # from the cache
    holds 'sizeof(P) == 17' 'offsetof(P, inner[0].b) == 5'
}

test_names_never_collide() {
    prepare
    printf '#ifndef P_H\n#define P_H\n%s\n#endif\n' 'typedef struct { int a; } Left; struct Spare { int n; }; enum { IDLE };' >left.h
    printf '#ifndef P_H\n#define P_H\n%s\n#endif\n' 'typedef struct { double b; } Right;' >right.h
    printf '#ifndef REAL\n#define REAL float\n#endif\ntypedef REAL real;\n' >real.h
    cat >a.cu <<'END'
#include "left.h"
#include "real.h"
namespace geo { struct Vec { char c; }; typedef short unit; }
struct geo_Vec { int near, near_, é, è; };
enum class SEEK { SET = 7 };
enum Step { one_launch = 3, kernels_load };
typedef unsigned long long CUdeviceptr;
class Secret { int n; };
union Either;
struct Twice { int n; };
__global__ void one(Left l, real r, geo::Vec v, geo_Vec w, int geo_unit, geo::unit u, SEEK s, Step t,
                    CUdeviceptr p, Secret *secret, Either *either, Twice twice) {}
END
    cat >b.cu <<'END'
#define REAL double
#include "real.h"
#include "right.h"
struct Spare { double d; };
enum State { IDLE = 5 };
struct Secret { char c; };
struct Either { char c; };
struct Twice { char c; };
struct b_Twice { short s; };
__global__ void two(Right r, real x, Spare s, State t, Secret *secret, Either *either, Twice twice, b_Twice other) {}
END
    kernels a.cu b.cu 2>notes
    has notes 'geo_Vec is called geo_Vec_' 'SEEK::SET is called SEEK_SET_' 'right.h clashes with another header' 'called '{a_Step,b_real,b_Spare,b_State,a_Secret,a_Either}
    has kernels.h 'struct a_Secret *secret' 'int near__;'
    holds 'sizeof(geo_Vec) == 1' 'sizeof(geo_Vec_) == 16' 'SEEK_SET_ == 7' 'a_one_launch == 3' \
        'sizeof(real) == 4 && sizeof(b_real) == 8' 'sizeof(Right) == 8' 'IDLE == 0 && b_IDLE == 5' \
        'sizeof(b_Spare) == 8' 'sizeof(b_Twice) == 2 && sizeof(b_b_Twice) == 1'
    echo 'void one_launch(void);' >>real.h
    sed -i 's/one_launch = 3/other/' a.cu
    refuses 'the name one_launch, which a launcher needs' kernels a.cu
}

test_shared_headers_may_repeat_what_c_allows() {
    prepare
    local name
    for name in a b; do
        printf '#pragma once\n#define INLINE\n%s\n' "typedef struct $name { int n; } ${name}_t; int f(void);" >$name.h
        printf '#include "%s.h"\n__global__ void k%s(%s_t t) {}\n' $name $name $name >$name.cu
    done
    kernels a.cu b.cu
    has kernels.h '#include "a.h"' '#include "b.h"'
    holds 'sizeof(a_t) == sizeof(b_t)'
}

test_names_beside_windows_h() {
    need x86_64-w64-mingw32-gcc x86_64-w64-mingw32-g++
    prepare
    cat >k.cu <<'END'
enum Result { OK, ERROR, ERROR_, WM_NCCALCSIZE, MAX };
enum Way { IN, OUT, FLOAT, Unknown };
struct Rectangle { int interface, DELETE; struct { short hyper; } inner; };
typedef struct { float x; } POINT;
class RECT;
__global__ void k(Result r, Way w, Rectangle box, POINT p, RECT *rect, int pascal, float rad1) {}
END
    kernels k.cu 2>notes
    has notes 'ERROR as ERROR__' 'Rectangle as Rectangle_'
    holds 'ERROR == 1 && OUT == 1 && Unknown == 3' 'sizeof(Rectangle) == 12 && sizeof(POINT) == 4'
    holds 'ERROR__ == 1 && Unknown_ == 3' 'sizeof(Rectangle_) == 12'
    printf '#define MAX(a, b) a\n#include "kernels.h"\nResult most = MAX, other = MAX(ERROR__, 0);\n' >own.c
    gcc "${USE[@]}" own.c
    printf '#include %s\n' '<windows.h>' '"kernels.h"' >before.c
    echo 'extern char holds[ERROR == 0 && ERROR__ == 1 && OUT_ == 1 ? 1 : -1];' >>before.c
    printf '#include %s\n' '"kernels.h"' '<windows.h>' >after.c
    echo 'extern char holds[sizeof(POINT) == 8 && sizeof(POINT_) == 4 && FLOAT_ == 2 && OUT_ == 1 ? 1 : -1];' >>after.c
    printf '#include "kernels.h"\nextern char holds[ERROR == 1 ? 1 : -1];\n' >without.c
    x86_64-w64-mingw32-gcc "${USE[@]}" before.c after.c without.c kernels.c
    x86_64-w64-mingw32-g++ "${USE[@]}" -xc++ before.c
}
