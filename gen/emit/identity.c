/* Keeps two different loaders from crossing over in one executable.
 *
 * The stubs are weak, so the linker would take the first loader's and say nothing. Each loader
 * therefore defines a symbol that names its version of each library, and cuda_dyn.h asks for those.
 * That pulls a second, different loader out of its archive, and the two then collide on a symbol
 * whose name explains why. A loader is not pulled if an earlier one gives all that it would, and so
 * that one is shared.
 *
 * Loaders with one prefix collide even if they have no library in common. The part "identity" of
 * templates/source_parts.c.in explains that, with a symbol in assembly: compilers emit it before
 * those of C, and linkers report in that order. */
#include "base/template.h"
#include "emit/parts.h"

/* One file of the driver serves every major version. */
static const char *version_of(const Library *library) {
    return library->about->kind == KIND_DRIVER || library->major < 0 ? "any"
                                                                     : decimal(library->major);
}

static char *symbol_of(const Library *library) {
    return pool_printf(prefixed("cuda_dyn_for_%s_%s"), library->about->name, version_of(library));
}

const char *emit_identity_references(const Model *model) {
    GString *requests = pool_string(), *pragmas = pool_string();
    EACH(Library, library, model->libraries)
        if (library->chosen) {
            append(requests, "__asm__(\".globl ", symbol_of(library), "\");\n", NULL);
            append(pragmas, "#pragma detect_mismatch(\"cuda-dyn's loader of ", library->about->name,
                   "\", \"", symbol_of(library), "\")\n", NULL);
        }
    return template_fill("templates/header_parts.h.in#identity", "requests", requests->str,
                         "pragmas", pragmas->str, NULL);
}

/* A subset also answers for the libraries that it dropped, as it serves the whole pair's header. */
const char *emit_identity_definitions(const Model *model) {
    GString *out = pool_string();
    append(
        out,
        "\n/* A link error that names one of these means that the program has two different loaders.\n"
        " * Build its parts with the same one, or make one of them a shared library. */\n",
        NULL);
    EACH(Library, library, model->libraries) {
        if (library->present)
            append(out, prefixed("CUDA_DYN_API char "), symbol_of(library), " = 1;\n", NULL);
        if (library->chosen)
            append(out, prefixed("CUDA_DYN_HIDDEN char cudadyn_two_different_loaders_of_"),
                   library->about->name, "_in_one_program = 1;\n", NULL);
    }
    return out->str;
}
