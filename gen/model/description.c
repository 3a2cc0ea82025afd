/* Questions about a description that has been read. */
#include "model/description.h"

#include "os/os.h"

void description_fail(const Description *self, const char *group, const char *key,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = pool_take(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    fail_at(self->path, "[%s] %s: %s", group, key, text);
}

const SystemFiles *description_files(const Description *self, System system, int major) {
    EACH(SystemFiles, files, self->system_files)
        if (files->system == system && files->major == major)
            return files;
    return self->system_files->pdata[system];
}

static const char *match_path_end(GPtrArray *globs, const char *path) {
    EACH(const char, glob, globs) {
        const char *start = path + strlen(path);
        for (const char *slash = glob; slash; slash = strchr(slash + 1, '/')) {
            start -= start > path;
            while (start > path && !G_IS_DIR_SEPARATOR(start[-1]))
                start--;
        }
        if (cuda_dyn_matches(glob, start))
            return start;
    }
    return NULL;
}

const char *description_header_at(const Description *self, const char *path) {
    return match_path_end(self->headers, path);
}

bool description_owns(const Description *self, const char *path) {
    return match_path_end(self->headers, path) || match_path_end(self->files, path) ||
           match_path_end(self->further.headers, path);
}

const Description *description_named(GPtrArray *descriptions, const char *name) {
    EACH(Description, description, descriptions)
        if (g_ascii_strcasecmp(description->name, name) == 0)
            return description;
    return NULL;
}

const char *description_api(const Description *self) {
    return self->api ? self->api : self->name;
}
