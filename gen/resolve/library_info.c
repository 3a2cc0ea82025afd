#include "resolve/library_info.h"

#include "base/tokens.h"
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
        text = replace_all(text, pool_printf("{%s}", name), decimal(source->major));
    }
    return text;
}

static void depend(Request *self, enum cuda_dyn_role role, const char *file, const char *detail) {
    for (guint i = 0; i < self->dependencies->len; i++) {
        const struct cuda_dyn_dependency *known =
            &g_array_index(self->dependencies, struct cuda_dyn_dependency, i);
        if (known->role == role && same(known->file, file) && same(known->detail, detail))
            return;
    }
    struct cuda_dyn_dependency dependency = {role, file, detail};
    if (file)
        g_array_append_val(self->dependencies, dependency);
}

static void depend_on_files(Request *self, Library *library, enum cuda_dyn_role role,
                            const char *key, GPtrArray *files, const char *detail) {
    EACH(const char, file, files)
        depend(self, role, fill(self, library, key, file), detail);
}

/* The library's file in any version, or NULL. */
static const char *file_pattern(const Request *self, const Library *library) {
    const char *text = description_files(library->about, self->system, -1)->file;
    for (const char *open; text && (open = strchr(text, '{'));)
        text = replace_all(text, pool_copy(open, MIN(strcspn(open, "}") + 1, strlen(open))), "*");
    return text;
}

static Library *related(const Model *model, const Library *library, const char *key,
                        const char *name) {
    Library *other = model_library(model, name);
    if (!other || other == library)
        description_fail(library->about, "library", key,
                         "'%s' is no other library. Name one that is built in or described.", name);
    return other;
}

/* Without its headers a library's version is not known. A need may then be any version, since the
 * file that is linked to it tells which. One that is opened is left to the OS. */
static void depend_on_library(Request *self, enum cuda_dyn_role role, Library *other) {
    const char *file = fill(self, other, "file", files_of(self, other)->file);
    if (!file && role == CUDA_DYN_NEEDED)
        file = file_pattern(self, other);
    if (!file)
        return;
    depend(self, role, file, variable_of(self, other));
    depend_on_files(self, other, CUDA_DYN_PRELOADED, "preloads", files_of(self, other)->preloads,
                    file);
}

/* Each item is a library's name, or else a file's. */
static void depend_on_opened(Request *self, Library *opener, enum cuda_dyn_role role,
                             const char *key, GPtrArray *items) {
    EACH(const char, item, items)
        if (strchr(item, '.'))
            depend(self, role, fill(self, opener, key, item), "");
        else
            depend_on_library(self, role, related(self->model, opener, key, item));
}

static void add_opens(Request *self, Library *opener) {
    const SystemFiles *files = files_of(self, opener);
    depend_on_opened(self, opener, CUDA_DYN_OPENED, "opens", opener->about->opens);
    depend_on_opened(self, opener, CUDA_DYN_OPENED, "opens", files->opens);
    depend_on_opened(self, opener, CUDA_DYN_REQUIRED, "requires", files->required);
}

/* The runtime's form of a list. */
static const char *packed(GPtrArray *texts) {
    GString *list = pool_string();
    EACH(const char, text, texts)
        g_string_append_len(list, text, (gssize)strlen(text) + 1);
    return list->str;
}

/* A toolkit's libraries are all one family. Another library's family is those that it needs. */
static const char *family_of(const Request *self) {
    const Description *about = self->library->about;
    GPtrArray *patterns = pool_array();
    EACH(Library, other, self->model->libraries) {
        bool is_family = about->kind == KIND_TOOLKIT ? other->about->kind == KIND_TOOLKIT
                                                     : array_has(about->needs, other->about->name);
        const char *pattern = is_family ? file_pattern(self, other) : NULL;
        if (pattern)
            array_add_once(patterns, pattern);
    }
    return packed(patterns);
}

static VersionCall version_call(const Request *self, const VersionCall *call, const char *group,
                                const char *key) {
    call = library_version_call(self->model, self->library, call, group, key);
    return call ? *call : (VersionCall){0};
}

/* What tells the CUDA version of a build. */
static void add_build(Request *self, struct cuda_dyn_info *info) {
    Library *library = self->library;
    const SystemFiles *files = files_of(self, library);
    EACH(const char, name, library->about->neighbours) {
        Library *other = related(self->model, library, "neighbour", name);
        depend(self, CUDA_DYN_NEIGHBOUR, fill(self, other, "file", files_of(self, other)->file),
               file_pattern(self, other));
    }
    const char *major = fill(self, library, "build-major", files->build_major);
    if (!major)
        return;
    info->build = version_call(self, files->build_call, files->group, "build-call");
    info->build_major = (int)g_ascii_strtoll(major, NULL, 10);
    EACH(const char, mark, files->build_marks) {
        size_t colon = strcspn(mark, ":");
        depend(self, CUDA_DYN_MARKED,
               fill(self, library, "build-marks", g_strstrip(pool_copy(mark, colon))),
               g_strstrip(pool_printf("%s", mark + colon + 1)));
    }
}

static void add_files(Request *self, struct cuda_dyn_info *info) {
    Library *library = self->library;
    const SystemFiles *files = files_of(self, library);
    depend_on_files(self, library, CUDA_DYN_PART, "parts", files->parts, "");
    depend_on_files(self, library, CUDA_DYN_FULL_PART, "full-parts", files->full_parts, "");
    depend_on_files(self, library, CUDA_DYN_OPTIONAL_PART, "optional-parts", files->optional_parts,
                    "");
    depend_on_files(self, library, CUDA_DYN_PRELOADED, "preloads", files->preloads, info->file);
    add_opens(self, library);
    EACH(const char, name, library->about->needs) {
        Library *need = related(self->model, library, "needs", name);
        depend_on_library(self, CUDA_DYN_NEEDED, need);
        add_opens(self, need);
    }
    EACH(const char, name, library->about->loads) {
        Library *ahead = related(self->model, library, "loads", name);
        if (self->system == SYSTEM_LINUX)
            depend(self, CUDA_DYN_SOUGHT, fill(self, ahead, "file", files_of(self, ahead)->file),
                   "");
    }
    add_build(self, info);
    if (library->about->kind != KIND_DRIVER || self->dependencies->len > 0 || info->build.symbol) {
        info->dependencies = (void *)self->dependencies->data;
        info->steps = &cuda_dyn_dependency_steps;
    }
}

/* These three give a key's value to the runtime, by its type. */

static const char *text_of(const Request *self, const char *group, const char *key,
                           const char *text) {
    return same(group, "library") ? text : fill(self, self->library, key, text);
}

static const char *list_of(const Request *self, const char *group, const char *key,
                           GPtrArray *items) {
    GPtrArray *texts = pool_array();
    EACH(const char, item, items) {
        const char *text = text_of(self, group, key, item);
        if (text)
            g_ptr_array_add(texts, (char *)text);
    }
    return packed(texts);
}

static int number_of(const Request *self, const char *group, const char *key,
                     const char *expression) {
    int64_t value = 0;
    if (expression && !evaluate(self->model, expression, &value))
        fail_unknown_name(self->model, self->library, group, key, expression, "integer constant");
    return (int)value;
}

static void add_keys(const Request *self, struct cuda_dyn_info *info) {
    const SystemFiles *files = files_of(self, self->library);
    Description about = *self->library->about;
    about.prefix_variables =
        array_split(about.kind == KIND_SYSTEM ? "" : "CUDA_HOME CUDA_PATH", " ");
    g_ptr_array_extend(about.prefix_variables, self->library->about->prefix_variables, NULL, NULL);
#define LIBRARY_KEY(type, field, key, rule)                                                        \
    info->field = type##_of(self, "library", key, about.field);
#define SYSTEM_KEY(type, field, key, rule)                                                         \
    info->field = type##_of(self, files->group, key, files->field);
    CUDA_DYN_LIBRARY_KEYS(LIBRARY_KEY)
    CUDA_DYN_SYSTEM_KEYS(SYSTEM_KEY)
}

static const char *versions_of(const Model *model, const Library *library) {
    GPtrArray *texts = pool_array();
    EACH(Decl, decl, model->decls) {
        const char *symbol = decl->chosen && decl->symbol ? decl->symbol : decl->data_symbol;
        if (symbol && decl->symbol_version && library_of(decl) == library) {
            g_ptr_array_add(texts, (char *)symbol);
            g_ptr_array_add(texts, replace_all(decl->symbol_version, "@@", "@"));
        }
    }
    return packed(texts);
}

const char *library_remedy(const Model *model, const Library *library) {
    const Description *about = library->about;
    int cuda =
        about->kind == KIND_TOOLKIT ? library_major(model, model_library(model, "cuda")) : -1;
    return about->install
               ? replace_all(about->install, " {cuda}", cuda > 0 ? pool_printf(" %d", cuda) : "")
               : pool_printf("Install %s.", about->title);
}

struct cuda_dyn_info *library_info(const Model *model, Library *library, System system,
                                   const char *prefix) {
    const Description *about = library->about;
    Request self = {model, library, system, prefix,
                    pool_own(g_array_sized_new(TRUE, TRUE, sizeof(struct cuda_dyn_dependency), 1),
                             (GDestroyNotify)g_array_unref)};
    struct cuda_dyn_info *info = POOL_NEW(struct cuda_dyn_info);
    *info = (struct cuda_dyn_info){
        .name = about->name,
        .api = description_api(about),
        .title = about->title,
        .remedy = library_remedy(model, library),
        .variable = variable_of(&self, library),
        .kind = (enum cuda_dyn_kind)about->kind,
        .cuda_major = about->kind == KIND_TOOLKIT
                          ? MAX(library_major(model, model_library(model, "cuda")), 0)
                          : 0,
        .version = version_call(&self, about->version_call, "library", "version-call"),
        .no_library = library->status ? (int)library->status->missing_library : 0,
        .no_function = library->status ? (int)library->status->missing_function : 0,
        .no_driver = library->status ? (int)library->status->missing_driver : 0,
        .per_toolkit = library->per_toolkit,
        .refusals = "",
        .versions = system == SYSTEM_LINUX ? versions_of(model, library) : "",
        .family = family_of(&self)};
    add_keys(&self, info);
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
    Library *twin = library->per_toolkit ? model_library(other, library->about->name) : NULL;
    for (System system = 0; system < SYSTEM_COUNT && !library->info[system]; system++) {
        library->info[system] = library_info(model, library, system, prefix);
        if (!twin || !twin->chosen)
            continue;
        struct cuda_dyn_info *info = library_info(other, twin, system, prefix);
        info->per_toolkit = true;
        info->refusals = refusals_of(model, library);
        library->other_info[system] = info;
    }
}

/* The driver and NVML tell which of two toolkits this machine can run. */
static void resolve_judges(Model *model, Library *library, const char *prefix) {
    Library *driver = model_library(model, "cuda");
    resolve_info(model, NULL, driver, prefix);
    resolve_info(model, NULL, model_library(model, "nvml"), prefix);
    if (!g_ptr_array_find(library->ahead, driver, NULL))
        g_ptr_array_add(library->ahead, driver);
}

static void resolve_library(Model *model, const Model *other, Library *library,
                            const char *prefix) {
    resolve_info(model, other, library, prefix);
    EACH(const char, name, library->about->loads) {
        Library *ahead = related(model, library, "loads", name);
        if (ahead->about->loads->len > 0)
            description_fail(library->about, "library", "loads",
                             "'%s' loads others itself. Name those instead.", name);
        resolve_info(model, other, ahead, prefix);
        if (!g_ptr_array_find(library->ahead, ahead, NULL))
            g_ptr_array_add(library->ahead, ahead);
    }
    if (*library->other_info)
        resolve_judges(model, library, prefix);
}

void resolve_library_infos(Model *model, const Model *other, const char *prefix) {
    EACH(Library, library, model->libraries)
        if (library->chosen)
            resolve_library(model, other, library, prefix);
}

/* `name` is that of a library or of an API. */
static void require_named(Model *model, const Model *other, const char *name, const char *prefix) {
    GPtrArray *names = pool_array();
    bool is_known = false;
    EACH(Library, library, model->libraries) {
        const char *api = description_api(library->about);
        array_add_once(names, api);
        if (g_ascii_strcasecmp(name, api) != 0 && library != model_library(model, name))
            continue;
        if (other && !library->chosen && library->about->kind == KIND_TOOLKIT)
            fail("--require %s: with --also-toolkit, the loader must bind that library too. Add "
                 "it to --libs, and keep one of its functions.",
                 name);
        is_known = library->is_required = true;
        resolve_library(model, other, library, prefix);
        if (!library->info[SYSTEM_LINUX]->file && !library->info[SYSTEM_WINDOWS]->file)
            fail("--require %s: the version to look for is not known without %s. Install that "
                 "header, or pass its folder with -I.",
                 name, (char *)library->about->headers->pdata[0]);
    }
    if (!is_known)
        fail("--require: '%s' is no library.%s", name, suggestion(name, names));
}

/* Returns whether the loader has a stub for the library's device query. */
static bool add_requirements(Model *model, const char *name, const char *query, bool all) {
    Library *asker = model_library(model, name);
    const Decl *function = function_named(model, query);
    if (!function || !function->chosen || !asker->chosen)
        return false;
    EACH(Library, library, model->libraries) /* the runtime tells of itself and the driver */
        if ((library->is_required || (all && library->chosen && library->has_functions)) &&
            !(same(name, "cudart") && is_one_of(library->about->name, "cuda cudart")))
            g_ptr_array_add(asker->required, library);
    return true;
}

void resolve_requirements(Model *model, const Model *other, char **lists, const char *prefix) {
    GPtrArray *names = pool_array(), *words = array_split(array_join(array_of(lists), ","), ", ");
    EACH(const char, word, words)
        if (*word)
            array_add_once(names, word);
    if (names->len == 0)
        fail("--require is empty. Name libraries, or write all.");
    EACH(const char, name, names)
        if (!same(name, "all"))
            require_named(model, other, name, prefix);
    bool all = array_has(names, "all");
    bool driver = add_requirements(model, "cuda", "cuInit", all);
    if (!add_requirements(model, "cudart", "cudaGetDeviceCount", all))
        notice(
            "--require %s: the loader has no stub for cudaGetDeviceCount%s, and a static runtime "
            "answers that by itself",
            driver ? "acts only at cuInit" : "does nothing", driver ? "" : " or cuInit");
}
