#include "switch/headers.h"

#include "base/tokens.h"
#include "model/toolkit.h"
#include "resolve/link_names.h"

/* From TOOLKIT/targets/x86_64-linux/lib/stubs, or a wheel's lib, the top is this far up. */
enum { FOLDERS_UP = 5 };

static GPtrArray *include_dirs_under(const char *prefix, int cuda_version) {
    Toolkit found = {.include_dirs = pool_array(), .version = cuda_version};
    toolkit_add_prefix(&found, prefix);
    return found.include_dirs;
}

/* The outermost folder above `path` that leads to the same `header` as the nearest one does. */
static const char *installation_of(const char *path, const char *header) {
    const char *top = NULL, *file = NULL, *folder = normal_path(path);
    for (int up = 0; up < FOLDERS_UP; up++) {
        folder = folder_of(folder);
        const char *found = header_in(include_dirs_under(folder, 0), header);
        if (found && (!file || same(resolve_path(found), file))) {
            file = resolve_path(found);
            top = folder;
        }
    }
    if (top || !resolve_path(path) || same(resolve_path(path), path))
        return top;
    return installation_of(resolve_path(path), header);
}

/* The major version that these folders have, or -1 where only a parse could tell. */
static int major_in(GPtrArray *folders, const Description *about) {
    GPtrArray *tokens = tokenize_string(about->version ? about->version : "");
    bool is_divided = tokens->len == 3 && same(token_at(tokens, 1), "/");
    int64_t value = 0, unit = is_divided ? g_ascii_strtoll(token_at(tokens, 2), NULL, 10) : 1;
    EACH(const char, header, about->version_headers)
        if ((tokens->len == 1 || is_divided) && unit > 0 &&
            header_number(find_header(folders, header), token_at(tokens, 0), &value))
            return (int)(value / unit);
    return -1;
}

static bool serves(GPtrArray *folders, const Linked *library) {
    return find_header(folders, library->about->headers->pdata[0]) &&
           is_file_of(library->about, major_in(folders, library->about), base_name(library->name));
}

static void add_own_folders(GPtrArray *extra, const Linked *library, const Toolkit *toolkit) {
    const char *header = library->about->headers->pdata[0];
    const char *prefix = library->file ? installation_of(library->file->file.path, header) : NULL;
    GPtrArray *folders = prefix ? include_dirs_under(prefix, toolkit->version) : pool_array();
    if (!header_in(folders, "cuda.h"))
        EACH(const char, folder, folders)
            if (!is_system_include_dir(folder))
                array_add_once(extra, folder);
}

/* In the generator's order. */
static Headers headers_with(const char *root, GPtrArray *libraries, const LinkSettings *settings) {
    Toolkit *toolkit = root ? toolkit_find(root) : POOL_NEW(Toolkit);
    toolkit->include_dirs = root ? toolkit->include_dirs : pool_array();
    Headers self = {root, pool_array(), array_of(settings->include_dirs)};
    EACH(Linked, library, libraries)
        add_own_folders(self.extra, library, toolkit);
    EACH(Description, about, settings->descriptions)
        EACH(const char, variable, about->prefix_variables)
            if (g_getenv(variable) && *g_getenv(variable))
                toolkit_add_prefix(toolkit, g_getenv(variable));
    GPtrArray *lists[] = {self.extra, toolkit->include_dirs, folders_of_variable("CPATH"),
                          folders_of_variable("C_INCLUDE_PATH")};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_extend(self.include_dirs, lists[i], NULL, NULL);
    return self;
}

/* How well a file that the linker read tells the toolkit: the runtime best, the driver hardly. For
 * Windows there is no trace, and the inputs are whatever the arguments name. */
static int rank_of(const char *path, const Plan *plan, const LinkSettings *settings) {
    const Binary *file = strstr(base_name(path), ".so") ? binary_open(path) : NULL;
    const Description *about = file ? library_in_file(settings->descriptions, file->soname) : NULL;
    if (strstr(base_name(path), "cudart"))
        return 0;
    if (about && about->kind != KIND_SYSTEM)
        return about->kind == KIND_TOOLKIT ? 1 : 2;
    return plan->output->is_elf ? -1 : 2;
}

static GPtrArray *toolkits_of_inputs(const Plan *plan, const LinkSettings *settings) {
    GPtrArray *by_rank[] = {pool_array(), pool_array(), pool_array()}, *roots = pool_array();
    GHashTable *seen = pool_names();
    EACH(const char, path, plan->inputs) {
        int rank = rank_of(path, plan, settings);
        if (rank >= 0 && g_hash_table_add(seen, pool_printf("%d%s", rank, folder_of(path))))
            g_ptr_array_add(by_rank[rank], (char *)path);
    }
    for (size_t rank = 0; rank < G_N_ELEMENTS(by_rank); rank++)
        EACH(const char, path, by_rank[rank]) {
            const char *root = installation_of(path, "cuda.h");
            if (root)
                array_add_once(roots, root);
        }
    return roots;
}

static GPtrArray *usual_toolkits(void) {
    GPtrArray *all = toolkit_roots(NULL), *roots = pool_array();
    g_ptr_array_extend(all, array_of_one(root_behind_nvcc()), NULL, NULL);
    EACH(ToolkitRoot, root, all)
        if (header_in(include_dirs_under(root->path, 0), "cuda.h"))
            array_add_once(roots, root->path);
    return roots;
}

typedef struct {
    GPtrArray *libraries;
    const LinkSettings *settings;
    Headers found;
    GPtrArray *tried;
    const Linked *lacking; /* in the first toolkit that was tried */
} ToolkitSearch;

static bool try_toolkit(ToolkitSearch *self, const char *root) {
    self->found = headers_with(root, self->libraries, self->settings);
    if (root)
        array_add_once(self->tried, root);
    EACH(Linked, library, self->libraries)
        if (!serves(self->found.include_dirs, library)) {
            self->lacking = self->lacking ? self->lacking : library;
            return false;
        }
    return true;
}

static bool try_toolkits(ToolkitSearch *self, GPtrArray *roots) {
    EACH(const char, root, roots)
        if (try_toolkit(self, root))
            return true;
    return false;
}

Headers headers_for(const Plan *plan, GPtrArray *libraries, const LinkSettings *settings) {
    ToolkitSearch search = {libraries, settings, .tried = pool_array()};
    if (settings->toolkit
            ? try_toolkit(&search, settings->toolkit)
            : try_toolkits(&search, toolkits_of_inputs(plan, settings)) ||
                  try_toolkits(&search, usual_toolkits()) || try_toolkit(&search, NULL))
        return search.found;
    const Description *about = search.lacking->about;
    fail("%s links %s, and no %s of that version was found%s%s. Install its headers%s%s%s, or name "
         "their folder with --toolkit or -I.",
         plan->output->file.path, search.lacking->name, (char *)about->headers->pdata[0],
         search.tried->len > 0 ? " with " : "", array_join(search.tried, " or "),
         about->install_headers ? " (" : "", about->install_headers ? about->install_headers : "",
         about->install_headers ? ")" : "");
}
