#include "emit/runtime.h"

#include "base/template.h"

enum { ALWAYS = 0 };

/* In the order of folding, so a header stands before the files that include it. */
static const struct {
    const char *path; /* from src/ */
    RuntimeMember member;
    unsigned only; /* the Feature that calls for it */
} files[] = {
    {"os/os.h", IN_NO_MEMBER, ALWAYS},
    {"os/elf.c", IN_CORE, ALWAYS},
    {"os/files.c", IN_EXTRAS, ALWAYS},
    {"os/fork.c", IN_CORE, ALWAYS},
    {"os/linux.c", IN_CORE, ALWAYS},
    {"os/loader_path.c", IN_CORE, ALWAYS},
    {"os/none.c", IN_CORE, ALWAYS},
    {"os/pe.c", IN_CORE, ALWAYS},
    {"os/posix.c", IN_CORE, ALWAYS},
    {"os/resident.c", IN_CORE, ALWAYS},
    {"os/symbols_elf.c", IN_CORE, ALWAYS},
    {"os/text.c", IN_CORE, ALWAYS},
    {"os/walk.c", IN_CORE, ALWAYS},
    {"os/windows.c", IN_CORE, ALWAYS},

    {"search/info.h", IN_NO_MEMBER, ALWAYS},
    {"search/search.h", IN_NO_MEMBER, ALWAYS},
    {"search/dependencies.h", IN_NO_MEMBER, WITH_DEPENDENCIES},
    {"search/account.c", IN_CORE, ALWAYS},
    {"search/build.c", IN_EXTRAS, WITH_DEPENDENCIES},
    {"search/candidate.c", IN_CORE, ALWAYS},
    {"search/dependencies.c", IN_EXTRAS, WITH_DEPENDENCIES},
    {"search/folders.c", IN_CORE, ALWAYS},
    {"search/installation.c", IN_EXTRAS, WITH_DEPENDENCIES},
    {"search/parts.c", IN_EXTRAS, WITH_DEPENDENCIES},
    {"search/places_unix.c", IN_CORE, ALWAYS},
    {"search/places_windows.c", IN_CORE, ALWAYS},
    {"search/plan.c", IN_EXTRAS, WITH_DEPENDENCIES},
    {"search/search.c", IN_CORE, ALWAYS},
    {"search/version.c", IN_CORE, ALWAYS},

    {"dispatch/dispatch.h", IN_NO_MEMBER, ALWAYS},
    {"dispatch/bind.c", IN_CORE, ALWAYS},
    {"dispatch/causes.c", IN_EXTRAS, WITH_STATUSES},
    {"dispatch/check.c", IN_EXTRAS, WITH_STATUSES},
    {"dispatch/configure.c", IN_API, ALWAYS},
    {"dispatch/cudart.c", IN_CUDART, WITH_CUDART},
    {"dispatch/errors.c", IN_CORE, ALWAYS},
    {"dispatch/exit.c", IN_CORE, ALWAYS},
    {"dispatch/load.c", IN_CORE, ALWAYS},
    {"dispatch/probing.c", IN_API, ALWAYS},
    {"dispatch/slots.c", IN_CORE, ALWAYS},
    {"dispatch/strings.c", IN_EXTRAS, WITH_STATUSES},
    {"dispatch/toolkits.c", IN_CORE, WITH_OTHER_TOOLKIT},
    {"dispatch/trace.c", IN_CORE, ALWAYS},
    {"dispatch/stubs.h", IN_NO_MEMBER, ALWAYS},

    {"nvcc/binaries.h", IN_NO_MEMBER, WITH_ENTRY_POINTS},
    {"nvcc/binaries.c", IN_REGISTRATION, WITH_ENTRY_POINTS},
    {"nvcc/entry_points.c", IN_REGISTRATION, WITH_ENTRY_POINTS},
    {"nvcc/managed.c", IN_REGISTRATION, WITH_ENTRY_POINTS},
    {"nvcc/modules.c", IN_CUDART, WITH_CUDART},
    {"nvcc/static_runtime.c", IN_NO_MEMBER, WITH_CUDART},

    {"dispatch/stubs_asm.h", IN_NO_MEMBER, ALWAYS},
};

char *fold_platform(void) {
    return template_fold("src/os/platform.h src/os/atomics.h src/os/system_headers.h");
}

char *fold_runtime(unsigned features) {
    GPtrArray *paths = pool_array();
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (!(files[i].only & ~features))
            g_ptr_array_add(paths, pool_printf("src/%s", files[i].path));
    return template_fold(array_join(paths, " "));
}

char *include_runtime(RuntimeMember member, unsigned features) {
    GString *out = pool_string();
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (files[i].member == member && !(files[i].only & ~features))
            append(out, "#include \"", files[i].path, "\"\n", NULL);
    return out->str;
}
