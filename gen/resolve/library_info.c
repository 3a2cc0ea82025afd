#include "resolve/library_info.h"

#include "model/macros.h"
#include "resolve/evaluate.h"
#include "resolve/library.h"
#include "resolve/lookup.h"

static void add(GPtrArray *facts, const char *key, const char *value) {
    if (value)
        g_ptr_array_add(facts, pool_printf("%s=%s", key, value));
}

static const char *variable_of(const Library *library, const char *prefix) {
    return pool_printf("%s_DYN_%s_LIBRARY", pool_take(g_ascii_strup(prefix, -1)),
                       library->about->upper_name);
}

static const char *call_text(const VersionCall *call) {
    return call ? pool_printf("%c %u %u %s", "nsotp"[call->gives], call -> major_unit,
                              call -> minor_unit, call -> function)
                : NULL;
}

GPtrArray *facts_common(const Model *model, const Library *library, const char *prefix) {
    const Description *about = library->about;
    const char *remedy = about->install;
    GPtrArray *facts = pool_array();
    add(facts, "name", about->name);
    add(facts, "title", about->title);
    add(facts, "variable", variable_of(library, prefix));
    add(facts, "remedy", remedy ? remedy : pool_printf("Install %s.", about->title));
    add(facts, "version",
        call_text(
            library_version_call(model, library, about->version_call, "library", "version-call")));
    if (about->kind != KIND_SYSTEM) {
        add(facts, "cuda", "1");
        add(facts, "driver", about->kind == KIND_DRIVER ? "1" : NULL);
        add(facts, "prefix", "CUDA_HOME");
        add(facts, "prefix", "CUDA_PATH");
    }
    GPtrArray *variables = about->prefix_variables;
    EACH(const char, variable, variables)
        add(facts, "prefix", variable);
    const char *stub = about->stub_status;
    int64_t value = 0;
    if (stub && !evaluate(model, stub, &value))
        fail_unknown_name(model, library, "library", "stub-status", stub, "integer constant");
    add(facts, "stub", stub ? pool_printf("%d", (int)value) : NULL);
    if (library->status) {
        add(facts, "no-library", pool_printf("%d", (int)library->status->missing_library));
        add(facts, "no-function", pool_printf("%d", (int)library->status->missing_function));
    }
    return facts;
}

/* Fills {major}, and {NAME} with that library's major version. Returns NULL if one is not known,
 * which for a chosen library's own file is an error. */
static const char *fill(const Model *model, Library *library, const char *group, const char *key,
                        const char *text) {
    for (const char *open; (open = strchr(text, '{'));) {
        const char *name = pool_copy(open + 1, strcspn(open + 1, "}"));
        Library *source = same(name, "major") ? library : model_library(model, name);
        if (!source || !strchr(open, '}'))
            description_fail(library->about, group, key,
                             "'{%s' will not do. Write {major}, or a library's name in braces.",
                             name);
        if (library_major(model, source) < 0 && library->chosen && same(key, "file"))
            description_fail(library->about, group, key,
                             "{%s} is not known. Check that the headers define the macro of "
                             "[library] version, such as 'version = MY_VERSION_MAJOR'.",
                             name);
        if (source->major < 0)
            return NULL;
        text = replace_all(text, pool_printf("{%s}", name), pool_printf("%d", source->major));
    }
    return text;
}

static const SystemFiles *files_of(const Model *model, Library *library, const char *system) {
    return description_files(library->about, same(system, "linux") ? SYSTEM_LINUX : SYSTEM_WINDOWS,
                             library_major(model, library));
}

static GPtrArray *filled_list(const Model *model, Library *library, const char *system,
                              const char *key) {
    const SystemFiles *files = files_of(model, library, system);
    const char *group = files->group;
    GPtrArray *templates = same(key, "parts") ? files->parts : files->preloads,
              *values = pool_array();
    EACH(const char, text, templates) {
        const char *value = fill(model, library, group, key, text);
        if (value)
            g_ptr_array_add(values, (char *)value);
    }
    return values;
}

const char *facts_file(const Model *model, Library *library, const char *system) {
    const SystemFiles *files = files_of(model, library, system);
    return files->file ? fill(model, library, files->group, "file", files->file) : NULL;
}

static void add_list(GPtrArray *facts, const char *key, GPtrArray *values) {
    EACH(const char, value, values)
        add(facts, key, value);
}

GPtrArray *related_libraries(const Model *model, const Library *library, const char *key) {
    GPtrArray *names = same(key, "needs")   ? library->about->needs
                       : same(key, "opens") ? library->about->opens
                       : same(key, "loads") ? library->about->loads
                                            : library->about->neighbours,
              *related = pool_array();
    EACH(const char, name, names) {
        Library *other = model_library(model, name);
        if (!other || other == library)
            description_fail(library->about, "library", key,
                             "'%s' is no other library. Name one that is built in or described.",
                             name);
        g_ptr_array_add(related, other);
    }
    return related;
}

GPtrArray *libraries_ahead(const Model *model, const Library *library) {
    GPtrArray *ahead = related_libraries(model, library, "loads");
    EACH(Library, other, ahead)
        if (other->about->loads->len > 0)
            description_fail(library->about, "library", "loads",
                             "'%s' loads others itself. Name those instead.", other->about->name);
    return ahead;
}

/* A relative whose headers are not installed has no known version, and is left to the OS. */
static void add_relatives(GPtrArray *facts, const Model *model, const Library *library,
                          const char *system, const char *key, const char *prefix) {
    GPtrArray *related = related_libraries(model, library, key);
    EACH(Library, other, related) {
        const char *file = facts_file(model, other, system);
        if (!file)
            continue;
        add(facts, key, file);
        if (same(key, "neighbour")) {
            add(facts, "any-neighbour",
                replace_all(files_of(model, other, system)->file, "{major}", "*"));
            continue;
        }
        add(facts, "via", variable_of(other, prefix));
        add_list(facts, "preload", filled_list(model, other, system, "preloads"));
    }
}

GPtrArray *facts_for_system(const Model *model, Library *library, const char *system,
                            const char *prefix) {
    GPtrArray *facts = pool_array();
    add(facts, "file", facts_file(model, library, system));
    if (facts->len == 0)
        return facts;
    add_list(facts, "part", filled_list(model, library, system, "parts"));
    add_list(facts, "preload", filled_list(model, library, system, "preloads"));
    add_relatives(facts, model, library, system, "needs", prefix);
    add_relatives(facts, model, library, system, "opens", prefix);
    add_relatives(facts, model, library, system, "neighbour", prefix);
    const SystemFiles *files = files_of(model, library, system);
    const char *major = files->build_major
                            ? fill(model, library, files->group, "build-major", files->build_major)
                            : NULL;
    if (major) {
        add(facts, "build",
            call_text(library_version_call(model, library, files->build_call, files->group,
                                           "build-call")));
        add(facts, "build-major", major);
    }
    return facts;
}
