#include "resolve/library_info.h"

#include "resolve/evaluate.h"
#include "resolve/library.h"
#include "resolve/lookup.h"
#include "search/search.h"

/* One library on one system. */
typedef struct {
    const Model *model;
    Library *library;
    System system;
    const char *prefix;
    GArray *dependencies;
} Request;

static const char *variable_of(const Request *self, const Library *library) {
    return pool_printf("%s_DYN_%s_LIBRARY", pool_take(g_ascii_strup(self->prefix, -1)),
                       library->about->upper_name);
}

static const SystemFiles *files_of(const Request *self, Library *library) {
    return description_files(library->about, self->system, library_major(self->model, library));
}

/* Fills {major}, and {NAME} with that library's major version. Returns NULL if one is not known,
 * which for a chosen library's own file is an error. */
static const char *fill(const Request *self, Library *library, const char *key, const char *text) {
    const Model *model = self->model;
    const char *group = files_of(self, library)->group;
    for (const char *open; text && (open = strchr(text, '{'));) {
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

static void depend(Request *self, enum cuda_dyn_role role, const char *file, const char *variable) {
    struct cuda_dyn_dependency dependency = {role, file, variable};
    if (file)
        g_array_append_val(self->dependencies, dependency);
}

static void add_preloads(Request *self, Library *library) {
    EACH(const char, file, files_of(self, library)->preloads)
        depend(self, CUDA_DYN_PRELOADED, fill(self, library, "preloads", file), "");
}

static Library *related(const Model *model, const Library *library, const char *key,
                        const char *name) {
    Library *other = model_library(model, name);
    if (!other || other == library)
        description_fail(library->about, "library", key,
                         "'%s' is no other library. Name one that is built in or described.", name);
    return other;
}

/* A relative whose headers are not installed has no known version, and is left to the OS. */
static void add_relatives(Request *self, enum cuda_dyn_role role, const char *key,
                          GPtrArray *names) {
    EACH(const char, name, names) {
        Library *other = related(self->model, self->library, key, name);
        const char *pattern = files_of(self, other)->file,
                   *file = fill(self, other, "file", pattern);
        depend(self, role, file, variable_of(self, other));
        if (file && role == CUDA_DYN_NEIGHBOUR)
            depend(self, CUDA_DYN_ANY_NEIGHBOUR, replace_all(pattern, "{major}", "*"), "");
        else if (file)
            add_preloads(self, other);
    }
}

static struct cuda_dyn_version_call version_call(const Request *self, const VersionCall *call,
                                                 const char *group, const char *key) {
    call = library_version_call(self->model, self->library, call, group, key);
    return call ? (struct cuda_dyn_version_call){call->function, (enum cuda_dyn_gives)call->gives,
                                                 (int)call->major_unit, (int)call->minor_unit}
                : (struct cuda_dyn_version_call){0};
}

static void add_files(Request *self, struct cuda_dyn_info *info) {
    Library *library = self->library;
    const SystemFiles *files = files_of(self, library);
    EACH(const char, file, files->parts)
        depend(self, CUDA_DYN_PART, fill(self, library, "parts", file), "");
    add_preloads(self, library);
    add_relatives(self, CUDA_DYN_NEEDED, "needs", library->about->needs);
    add_relatives(self, CUDA_DYN_OPENED, "opens", library->about->opens);
    add_relatives(self, CUDA_DYN_NEIGHBOUR, "neighbour", library->about->neighbours);
    const char *major = fill(self, library, "build-major", files->build_major);
    if (major) {
        info->build = version_call(self, files->build_call, files->group, "build-call");
        info->build_major = (int)g_ascii_strtoll(major, NULL, 10);
    }
    if (self->dependencies->len > 0 || major) {
        info->dependencies = (void *)self->dependencies->data;
        info->steps = &cuda_dyn_dependency_steps;
    }
}

/* The runtime's form of a list. */
static const char *packed(GPtrArray *texts) {
    GString *list = pool_string();
    EACH(const char, text, texts)
        g_string_append_len(list, text, (gssize)strlen(text) + 1);
    return list->str;
}

struct cuda_dyn_info *library_info(const Model *model, Library *library, System system,
                                   const char *prefix) {
    const Description *about = library->about;
    Request self = {model, library, system, prefix,
                    pool_own(g_array_new(TRUE, TRUE, sizeof(struct cuda_dyn_dependency)),
                             (GDestroyNotify)g_array_unref)};
    GPtrArray *variables =
        array_split(about->kind == KIND_SYSTEM ? "" : "CUDA_HOME CUDA_PATH", " ");
    g_ptr_array_extend(variables, about->prefix_variables, NULL, NULL);
    int64_t stub = 0;
    if (about->stub_status && !evaluate(model, about->stub_status, &stub))
        fail_unknown_name(model, library, "library", "stub-status", about->stub_status,
                          "integer constant");
    struct cuda_dyn_info *info = POOL_NEW(struct cuda_dyn_info);
    *info = (struct cuda_dyn_info){
        .name = about->name,
        .title = about->title,
        .remedy = about->install ? about->install : pool_printf("Install %s.", about->title),
        .variable = variable_of(&self, library),
        .prefix_variables = packed(variables),
        .kind = (enum cuda_dyn_kind)about->kind,
        .version = version_call(&self, about->version_call, "library", "version-call"),
        .stub_status = (int)stub,
        .no_library = library->status ? (int)library->status->missing_library : 0,
        .no_function = library->status ? (int)library->status->missing_function : 0,
        .tied = library->tied,
        .refusals = "",
        .file = fill(&self, library, "file", files_of(&self, library)->file)};
    if (info->file)
        add_files(&self, info);
    return info;
}

static const char *refusals_of(const Model *model, const Library *library) {
    GPtrArray *texts = pool_array();
    EACH(Decl, decl, model->decls)
        if (decl->refusal && library_of(decl) == library) {
            g_ptr_array_add(texts, (char *)decl->symbol);
            g_ptr_array_add(texts, (char *)decl->refusal);
        }
    return packed(texts);
}

static void resolve_info(Model *model, const Model *other, Library *library, const char *prefix) {
    Library *twin = library->tied ? model_library(other, library->about->name) : NULL;
    for (System system = 0; system < SYSTEM_COUNT && !library->info[system]; system++) {
        library->info[system] = library_info(model, library, system, prefix);
        if (!twin || !twin->chosen)
            continue;
        struct cuda_dyn_info *info = library_info(other, twin, system, prefix);
        info->tied = true;
        info->refusals = refusals_of(model, library);
        library->other_info[system] = info;
    }
}

void resolve_library_infos(Model *model, const Model *other, const char *prefix) {
    EACH(Library, library, model->libraries) {
        if (!library->chosen)
            continue;
        resolve_info(model, other, library, prefix);
        EACH(const char, name, library->about->loads) {
            Library *ahead = related(model, library, "loads", name);
            if (ahead->about->loads->len > 0)
                description_fail(library->about, "library", "loads",
                                 "'%s' loads others itself. Name those instead.", name);
            resolve_info(model, other, ahead, prefix);
            g_ptr_array_add(library->ahead, ahead);
        }
    }
}
