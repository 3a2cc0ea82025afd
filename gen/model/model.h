/* The model says what the headers declare, in plain structs that the pool owns.
 *
 * A Library pairs a Description, which is what an INI file says, with what was found. Each Header
 * belongs to at most one library (owner.h), and so does each Decl and Macro in it. A Decl with a
 * `symbol` is a function that can get a stub, and it gets one if it is `chosen`. scan/ fills in
 * what the headers say, resolve/ adds what it decides, and emit/ only reads. The rest of this
 * folder answers questions about these structs, and finds the toolkit whose headers they hold. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "model/description.h"

typedef struct Decl Decl;
typedef struct Header Header;
typedef struct Library Library;
typedef struct Macro Macro;
typedef struct Type Type;

/* A point in the text that the compiler reads. */
typedef struct {
    const Header *header; /* NULL for none */
    unsigned offset;
} Place;

/* One file that was read. */
struct Header {
    const char *path;
    Header *parent; /* the first file to include it, and where */
    unsigned offset_in_parent;
    const char *platform; /* for the C library's files, the standard header that leads to it */
    Library *library;     /* whose functions it declares */
    bool described;       /* a description names it; else it inherits its parent's library */
    bool users_own;       /* HEADER, or a file of the same project */
    bool in_c_view;
    bool further;        /* only the description's [further] leads to it */
    bool links_only;     /* its declarations are not the vendor's, and serve only for stubs */
    bool is_synthetic;   /* written by the generator, and not on disk */
    bool wanted;         /* its constants belong to a library that is chosen */
    GPtrArray *siblings; /* the headers of the same product that it includes */
    const Macro *guard;  /* its include guard, or NULL */
    const char *text;
    size_t size;
    GArray *pieces; /* of `text`; NULL for the C library's */
};

typedef enum {
    TYPE_VOID,
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_FLOAT,
    TYPE_WIDE,   /* long double, complex and 128-bit numbers */
    TYPE_EXOTIC, /* vectors, atomics, references: restated by spelling, and never passed */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_NAMED /* a typedef, struct, union or enum */
} TypeKind;

enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4 };

struct Type {
    TypeKind kind;
    unsigned qualifiers;
    const char *spelling; /* of a built-in type */
    int64_t size;         /* bytes of a built-in type; elements of an array, -1 for [] */
    Type *inner;          /* pointee, element or result */
    GPtrArray *parameters;
    bool variadic;
    bool unprototyped;      /* () */
    const char *convention; /* an attribute, or NULL for the usual calling convention */
    Decl *decl;
    bool defines; /* a field in whose declaration the named struct or union is defined */
};

/* A parameter, field or enumerator. */
typedef struct {
    const char *name; /* "" if it has none */
    Type *type;
    int64_t value; /* an enumerator's value; a field's offset in bits */
    int bits;      /* a bit-field's width, else -1 */
    bool packed;
    const char *alignment;     /* an expression, or NULL */
    const char *attributes;    /* of a field that points to a function, or NULL */
    const char *default_value; /* in C++, or NULL */
} Member;

typedef enum {
    DECL_TYPEDEF,
    DECL_STRUCT,
    DECL_UNION,
    DECL_ENUM,
    DECL_FUNCTION,
    DECL_VARIABLE
} DeclKind;

/* Which source files see a function's declaration. */
typedef enum {
    SEEN_IN_C,
    SEEN_IN_CXX,     /* cublasHgemm */
    SEEN_IN_VARIANT, /* cuMemcpy_ptds, with the library's variant macro */
    SEEN_ELSEWHERE   /* in a header that HEADER does not include, such as cublas.h */
} Visibility;

struct Decl {
    DeclKind kind;
    const char *name; /* NULL for an anonymous struct, union or enum */
    Header *header;   /* NULL for the compiler's own */
    unsigned offset;
    Type *type; /* a typedef's target, an enum's integer type, a function's or variable's type */

    GPtrArray *members; /* NULL while a struct, union or enum is incomplete */
    int64_t size, actual_alignment;
    const char *alignment; /* an expression, or NULL */
    bool packed;
    int pack;          /* of #pragma pack, or 0 */
    Decl *alias;       /* the typedef that names an anonymous one */
    Decl *own_typedef; /* for a named one, the typedef that is declared with it or after it */
    Decl *outer;       /* the record in which a named one is defined, which is its scope in C++ */
    unsigned depth;    /* how many typedefs lie beneath a typedef */
    unsigned uses;     /* how many declarators an anonymous one has */
    bool is_anonymous_member;
    bool in_bit_field;       /* for an enum */
    bool is_class;           /* C++ lays it out or passes it as no struct of C */
    bool passable;           /* a record that a stub can take by value */
    const char *attributes;  /* others that bear on the ABI, or NULL */
    const char *cxx_members; /* constructors and the like, as source */

    const char *symbol;      /* what the library exports; NULL for a function that gets no stub */
    const char *data_symbol; /* the same for a variable, which a macro stands in for */
    const char *symbol_version; /* of either: "symbol@VERSION", or NULL for the default one */
    bool unexported;            /* the library's file on this machine lacks it */
    bool is_foreign;            /* the C library's or a neighbour's, so it has no symbol */
    bool reads_data;            /* an inline function that leads to such a variable */
    const char *body; /* an inline function's body, or a variable's initialiser, maybe "" */
    /* For a standalone header, `body` as the header wrote it, and where. `body` itself is as
     * libclang prints it, with macros expanded, which shows best what it calls. */
    const char *written;
    Place written_at; /* none if a macro made the definition, which is then expanded */
    bool per_thread;
    bool defined_in_header; /* not static, so that each file that includes the header defines it */
    Visibility visibility;
    bool deprecated;
    bool unprototyped; /* declared as f(), so it may take anything */
    bool never_returns;
    bool must_use;      /* it has warn_unused_result */
    int missing_result; /* what it gives when it is missing, if it has no status */
    /* The type of a status that it gives through its last parameter, as clCreateBuffer does, and
     * what it stores there when it is missing: 0 for the status that the loader chooses. */
    const Type *stored_type;
    int stored_status;
    const char *public_name; /* as users write it: cuMemAlloc for cuMemAlloc_v2 */
    Decl *callee;            /* the exported function behind an inline one */
    int since;               /* 11020 for CUDA 11.2, or 0 */
    bool chosen;
    const char *refusal; /* why the other toolkit's function of this name must not be called */
};

struct Macro {
    const char *name;
    Header *header;
    unsigned offset;
    bool function_like;
    Place since, until; /* where it takes effect, unless by -D, and where an #undef ends that */
    Macro *earlier;     /* of the same name */
    bool undefined;     /* it does not last to the end */
    bool conditional;   /* it stands under #ifndef */
    unsigned guards_from, guards_to; /* the extent of that #ifndef if it is a guard, else 0 */
    bool platform_name;              /* the C library defines this name too */
};

/* A macro that gives a function another name. */
typedef struct {
    const char *name;
    Decl *target;         /* NULL if only the variant renames it */
    Decl *variant_target; /* NULL if the variant macro changes nothing */
} Rename;

/* A line of HEADER that cuda_dyn.h repeats: an #include or a #define. */
typedef struct {
    const char *line;
    Header *included;
    Macro *defined;
    const char
        *systems; /* the condition under which HEADER has it, as "defined(_WIN32)", or NULL */
} Directive;

/* The line, within its condition. */
const char *directive_text(const Directive *directive);

/* How a function that describes a status is called. */
typedef enum { RETURNS_STRING, STORES_STRING, RETURNS_MESSAGE, COPIES_MESSAGE } DescriberForm;

typedef struct {
    Decl *function;
    DescriberForm form;
    bool explains; /* it gives a status's text, not its name */
} Describer;

/* Statuses that are no failure. An open end is INT32_MIN or INT32_MAX. */
typedef struct {
    int32_t low, high;
    GPtrArray *functions; /* names; NULL if that holds from every function */
} Success;

typedef struct {
    const char *spelling; /* of its type */
    Decl *decl;           /* NULL for a plain integer type */
    Member *field;        /* where the number is, if the type is a struct */
    GPtrArray *names;     /* a Member for each status */
    GPtrArray *successes;
    int64_t missing_library, missing_function, missing_driver;
    GPtrArray *describers;
} Status;

struct Library {
    const Description *about;
    bool present; /* one of its headers was included */
    bool chosen;
    int major; /* from library_major(); -1 if it is not known */
    bool major_sought;
    const char *major_macro; /* the macro that gives it, or NULL */
    const char *minor_macro; /* one that grows with each release of that major, or NULL */
    int minor;               /* its value */
    bool checked;            /* its checked wrappers may be called */
    bool per_toolkit;   /* the other toolkit has a build of its own, and the two must not mix */
    bool has_functions; /* some of its functions are chosen */
    bool probed;        /* --used-by saw it named, as in cuda_dyn_load() */
    const char *file;   /* the one on this machine, if it was read */
    Status *status;     /* NULL if it has none */
    /* For each system, if the loader loads it. The second is of --also-toolkit. */
    const struct cuda_dyn_info *info[SYSTEM_COUNT], *other_info[SYSTEM_COUNT];
    GPtrArray *ahead;    /* the libraries to load first */
    GPtrArray *required; /* those without which its device query fails */
    bool is_required;    /* by name; for `all`, it is so only if the link takes a stub of it */
};

/* What to scan. */
typedef struct {
    const char *path;
    const char *text; /* stands in for the file at `path`; NULL to read that */
    GPtrArray *descriptions;
    GPtrArray *include_dirs; /* the user's */
    GPtrArray *system_dirs;  /* the toolkit's */
    GPtrArray *defines;
    bool restating;

    /* scan() finds these out. */
    const char *prelude; /* of the described libraries */
    bool as_cxx;         /* the headers do not compile as C, so the first view is C++ too */
    bool for_windows;    /* see scan/c_library.h */
} ScanRequest;

typedef struct {
    GPtrArray *libraries; /* one for each description */
    GPtrArray *headers;
    GPtrArray *decls; /* in source order, without the C library's */
    GPtrArray *macros;
    GPtrArray *renames;
    GPtrArray *preamble;
    GPtrArray *unbound;         /* an Unbound for each thing that gets no stub */
    GHashTable *names;          /* typedefs, functions, variables; an enumerator gives its enum */
    GHashTable *tags;           /* structs, unions, enums */
    GHashTable *macros_by_name; /* as C sees them */
    GHashTable *variant_macros; /* as C++ sees them, with each variant macro defined */
    GHashTable *renames_by_name;
    GHashTable *field_names;
    GHashTable *values; /* of the constant expressions that were evaluated */
    const ScanRequest *request;
    GPtrArray *descriptions;
    GPtrArray *platform_includes; /* names of the C library's headers that others include */
    GPtrArray *include_dirs;
    GPtrArray *files_read; /* headers that were read as text, not parsed */
    bool uses_bool;
    bool is_subset;
    bool
        may_lack_headers; /* cuda_dyn.h leaves out a library whose header its includer cannot see */
    int one_of_majors; /* in a pair for several toolkits, the major of CUDA that it serves; else 0
                        */
} Model;

typedef struct {
    Decl *decl;
    const char *reason;
} Unbound;

Model *model_new(GPtrArray *descriptions);
Library *model_library(const Model *model, const char *name);

/* Takes its symbol away, and has a note say why. With no reason, no description names its header.
 */
void model_leave_unbound(Model *model, Decl *decl, const char *reason);

/* An API that lies in several files, as NPP does, is a library for each file. Its own name, as in
 * CUDA_DYN_NPP, stands for the first of those that is bound. */
bool stands_for_api(const Model *model, const Library *member);

/* "cuda, cublas" */
char *chosen_library_names(const Model *model);

/* The path of a header that is to be read as text, or NULL. */
const char *model_find_header(const Model *model, const char *name);

/* Orders two places as the compiler meets them. */
int compare_places(Place a, Place b);

Type *type_new(TypeKind kind);
Member *member_new(const char *name, Type *type);
/* Looks through typedefs. */
const Type *type_resolve(const Type *type);
/* The struct, union or enum that a type is, or NULL. */
Decl *type_tag(const Type *type);
bool type_is_typedef(const Type *type, const char *name);

static inline bool is_record(const Decl *decl) {
    return decl && (decl->kind == DECL_STRUCT || decl->kind == DECL_UNION);
}

static inline bool is_platform(const Decl *decl) {
    return !decl->header || decl->header->platform;
}

static inline Library *library_of(const Decl *decl) {
    return decl->header ? decl->header->library : NULL;
}

/* Whether the header, which may be NULL, is of a library that the user has described. */
static inline bool of_described_library(const Header *header) {
    return header && header->library && !header->library->about->built_in;
}

/* A struct, union or wide number, which an assembly stub cannot give as zero. */
bool returns_wide(const Decl *function);
/* Whether a value of that type is a status, where this function gives it. */
bool is_status_of(const Decl *function, const Type *type);
bool returns_status(const Decl *function);
/* A C condition, true if `variable` is one of those statuses. */
const char *success_test(const Success *success, const char *variable);
const Describer *describer_of(const Decl *function);

#endif
