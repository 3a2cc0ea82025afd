#include "model/owner.h"

#include "model/toolkit.h"

GPtrArray *headers_matching(const char *glob, GPtrArray *folders) {
    if (!is_glob(glob))
        return array_of((char *[]){(char *)glob, NULL});
    GPtrArray *names = pool_array(), *all = pool_array();
    g_ptr_array_extend(all, folders, NULL, NULL);
    g_ptr_array_extend(all, system_include_folders(), NULL, NULL);
    /* A later folder may hold another version of the library, whose headers would not fit. */
    for (guint i = 0; i < all->len && names->len == 0; i++) {
        GPtrArray *paths = glob_under(all->pdata[i], glob);
        EACH(const char, path, paths)
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !strpbrk(base_name(path), "<>\n"))
                g_ptr_array_add(names, (char *)path + strlen(all->pdata[i]) +
                                           strspn(path + strlen(all->pdata[i]), "/"));
    }
    array_sort(names);
    return names;
}

const char *main_header(const Model *model, const Library *library) {
    const char *first = library->about->headers->pdata[0];
    GPtrArray *names = headers_matching(first, model->include_dirs);
    return names->len > 0 ? names->pdata[0] : first;
}

/* 0 for not at all, 1 for a glob, and more the longer its name in `headers` is. */
static size_t exactness(const Description *about, const char *path, bool exactly) {
    const char *name = description_header_at(about, path);
    if (name)
        return array_has(about->headers, name) ? 1 + strlen(name) : !exactly;
    return exactly ? array_has(about->files, base_name(path)) : description_owns(about, path);
}

static bool is_built_in_header(const Model *model, const char *name) {
    EACH(Library, library, model->libraries)
        if (library->about->built_in && description_owns(library->about, name))
            return true;
    return false;
}

/* A user may describe anew what is built in. With a header of its own beside, it is another
 * library, which only needs CUDA's headers. */
static bool takes_over(const Model *model, const Description *own, const char *path) {
    if (description_header_at(own, path))
        EACH(const char, name, own->headers)
            if (!is_built_in_header(model, name))
                return false;
    return true;
}

G_NORETURN static void fail_clash(const Description *first, const Description *second,
                                  const char *path) {
    description_fail(second, "library", description_header_at(second, path) ? "headers" : "files",
                     "%s belongs to %s too, by %s. A header has one library; in the other's "
                     "description, list it under include-first.",
                     path, first->name, first->built_in ? "its built-in description" : first->path);
}

static Library *best_of(const Model *model, const char *path, bool exactly, bool built_in) {
    Library *best = NULL, *rival = NULL;
    size_t most = 0;
    EACH(Library, library, model->libraries) {
        size_t how =
            library->about->built_in == built_in ? exactness(library->about, path, exactly) : 0;
        if (how == 0 || how < most)
            continue;
        rival = how == most ? best : NULL;
        best = library;
        most = how;
    }
    if (rival && !built_in)
        fail_clash(rival->about, best->about, path);
    return best;
}

/* Whether a user's description has taken a header of the same API, which includes this one. */
static bool follows_parent(const Model *model, const Library *built_in, const Header *parent) {
    if (!built_in || !built_in->about->api || !parent || !parent->library ||
        parent->library->about->built_in)
        return false;
    const Library *before = best_of(model, parent->path, false, true);
    return before && same(before->about->api, built_in->about->api);
}

static Library *owner_at(const Model *model, const char *path, const Header *parent) {
    bool exactly = !parent;
    Library *built_in = best_of(model, path, exactly, true);
    Library *own = best_of(model, path, exactly, false);
    if (own && built_in && description_header_at(built_in->about, path) &&
        !takes_over(model, own->about, path))
        fail_clash(built_in->about, own->about, path);
    if (!own && follows_parent(model, built_in, parent))
        return parent->library;
    return own ? own : built_in;
}

/* cudnn_v9.h is cudnn.h, as packages that may be installed side by side name it. Else NULL. */
static const char *without_version(const char *path) {
    static GRegex *version;
    if (!version)
        version = g_regex_new("(_v|-v?)[0-9][0-9._]*(?=\\.h$)", G_REGEX_RAW, 0, NULL);
    const char *plain = pool_take(g_regex_replace_literal(version, path, -1, 0, "", 0, NULL));
    return same(plain, path) ? NULL : plain;
}

static const char *first_macro(const char *path) {
    g_autofree char *text = NULL;
    const char *define =
        g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, "#define") : NULL;
    return define ? pool_copy(define, strcspn(define, "\r\n")) : path;
}

/* A project may have a cuda_v12.h of its own, which lies elsewhere and has another guard. */
static bool is_version_of(const Model *model, const char *path, const char *plain_name) {
    const char *plain = find_header(model->include_dirs, plain_name);
    return !plain || same(folder_of(plain), folder_of(path)) ||
           same(first_macro(plain), first_macro(path));
}

Library *owner_of(const Model *model, const Header *header) {
    /* libclang 14 names a file as it was last included, which may be "impl/../core.h". */
    const char *path = strstr(header->path, "/../") ? normal_path(header->path) : header->path;
    Library *owner = owner_at(model, path, header->parent);
    const char *plain = owner ? NULL : without_version(path);
    Library *namesake = plain ? owner_at(model, plain, header->parent) : NULL;
    if (namesake && is_version_of(model, path, base_name(plain)))
        return namesake;
    if (!owner && g_file_test(path, G_FILE_TEST_IS_SYMLINK) && resolve_path(path))
        owner = owner_at(model, resolve_path(path), header->parent);
    return owner;
}
