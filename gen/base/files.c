#include "base/files.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "base/messages.h"
#include "base/system.h"
#include "base/text.h"
#include "os/os.h"

char *read_input(const char *path, const char *what, unsigned limit_mib, size_t *size) {
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        fail("cannot read %s %s: %s. Check its path.", what, path, g_strerror(errno));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        fail("%s %s is not a regular file. Name a file.", what, path);
    if (status.st_size > (gint64)limit_mib << 20)
        fail("%s %s is over the limit of %u MiB. Check that it is the file you meant.", what, path,
             limit_mib);
    char *contents = NULL;
    GError *error = NULL;
    if (!g_file_get_contents(path, &contents, size, &error))
        fail("cannot read %s: %s", what, error->message);
    return pool_take(contents);
}

char *read_text_input(const char *path, const char *what, unsigned limit_mib) {
    size_t size = 0;
    char *text = read_input(path, what, limit_mib, &size);
    if (memchr(text, '\0', size))
        fail_at(pool_printf("%s:1", path), "this %s is binary or UTF-16. Save it as UTF-8 text.",
                what);
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}

char *with_slashes(const char *path) {
    return path ? g_strdelimit(pool_copy(path, strlen(path)), G_DIR_SEPARATOR_S, '/') : NULL;
}

char *compilers_path(const char *path) {
    const char *converted = ON_WINDOWS && !g_utf8_validate(path, -1, NULL)
                                ? pool_take(g_locale_to_utf8(path, -1, NULL, NULL, NULL))
                                : NULL;
    return spelling_on_disk(with_slashes(converted ? converted : path));
}

char *join_path(const char *folder, const char *name) {
    return with_slashes(pool_take(g_build_filename(folder, name, NULL)));
}

const char *folder_of(const char *path) {
    return with_slashes(pool_take(g_path_get_dirname(path)));
}

const char *base_name(const char *path) {
    return pool_take(g_path_get_basename(path));
}

/* Windows itself takes ".." by the text. */
const char *absolute_path(const char *path) {
    if (ON_WINDOWS)
        return normal_path(path);
    return g_path_is_absolute(path) ? path : join_path(pool_take(g_get_current_dir()), path);
}

char *normal_path(const char *path) {
    char *normal = with_slashes(pool_take(g_canonicalize_filename(path, NULL)));
    bool lacks_drive = ON_WINDOWS && normal[0] == '/' && normal[1] != '/';
    const char *here = lacks_drive ? pool_take(g_get_current_dir()) : "";
    return spelling_on_disk(*here && here[1] == ':' ? pool_printf("%.2s%s", here, normal) : normal);
}

const char *resolve_path(const char *path) {
    return with_slashes(pool_own(cuda_dyn_os_real_path(absolute_path(path)), free));
}

static int collect(void *paths, const char *path) {
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, with_slashes(path));
    return 0;
}

GPtrArray *glob_under(const char *base, const char *pattern) {
    GPtrArray *paths = pool_array();
    cuda_dyn_walk(base, pattern, collect, paths);
    return paths;
}

GPtrArray *folders_of_variable(const char *variable) {
    const char *list = with_slashes(g_getenv(variable));
    return array_split(!list        ? ""
                       : ON_WINDOWS ? replace_all(list, "\"", "")
                                    : list,
                       G_SEARCHPATH_SEPARATOR_S);
}

char *find_program(const char *name) {
    return with_slashes(pool_take(g_find_program_in_path(name)));
}
