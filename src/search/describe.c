/* Prints a library's state, for cuda_dyn_report and for `doctor`. */
#include "search/search.h"

CUDA_DYN_PRIVATE
void cuda_dyn_describe(FILE *stream, const struct cuda_dyn_loaded *loaded) {
    fprintf(stream, "%s: ", loaded->info->name);
    if (!loaded->lookup) {
        fprintf(stream, "%s\n", loaded->text ? loaded->text : "not loaded yet");
        return;
    }
    char *version = cuda_dyn_version_text(loaded);
    char *real = cuda_dyn_os_real_path(loaded->text);
    int linked = real && strcmp(real, loaded->text) != 0;
    fprintf(stream, "loaded, version %s, %s%s%s\n", version ? version : "unknown", loaded->text,
            linked ? " -> " : "", linked ? real : "");
    free(real);
    free(version);
}
