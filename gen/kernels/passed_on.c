/* Options reach nvcc without being ours: after --, in NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, and
 * in options files. They are passed on as they are, but a few matter here too. The cache must know
 * where headers are sought, and libclang must read them with the same macros. */
#include "kernels/kernels.h"

enum { DEEPEST_OPTIONS_FILE = 15 }; /* as in nvcc */

/* The values of one option, in each of the forms -IDIR, -I=DIR and -I DIR. Since nvcc reads a comma
 * as the start of another value, so does this. */
static GPtrArray *values_of(GPtrArray *words, const char *spellings) {
    GPtrArray *values = pool_array(), *flags = array_split(spellings, " ");
    EACH(const char, word, words)
        EACH(const char, flag, flags) {
            if (!g_str_has_prefix(word, flag))
                continue;
            const char *value = word + strlen(flag);
            if (!*value && word_index + 1 < words->len)
                value = words->pdata[word_index + 1];
            GPtrArray *listed = array_split(value + (*value == '='), ",");
            EACH(char, one, listed)
                if (*one)
                    g_ptr_array_add(values, one);
        }
    return values;
}

static void add_words(GPtrArray *words, const char *line) {
    if (line)
        g_ptr_array_extend(words, array_of(split_command_line(line, NULL)), NULL, NULL);
}

/* Adds `given`, the words of the options files that it names, and the host compiler's options. */
static void add_all(GPtrArray *words, GPtrArray *given, unsigned depth) {
    g_ptr_array_extend(words, given, NULL, NULL);
    GPtrArray *files = values_of(given, "-optf --options-file"), *inner = pool_array();
    EACH(const char, file, files) {
        g_autofree char *text = NULL;
        if (depth < DEEPEST_OPTIONS_FILE && g_file_test(file, G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(file, &text, NULL, NULL))
            add_words(inner, text);
    }
    GPtrArray *for_host = values_of(given, "-Xcompiler --compiler-options");
    EACH(const char, option, for_host)
        add_words(words, option);
    if (inner->len > 0)
        add_all(words, inner, depth + 1);
}

static GPtrArray *joined(GPtrArray *first, GPtrArray *second) {
    GPtrArray *both = pool_array();
    g_ptr_array_extend(both, first, NULL, NULL);
    g_ptr_array_extend(both, second, NULL, NULL);
    return both;
}

static const char *last_of(GPtrArray *values) {
    return values->len > 0 ? values->pdata[values->len - 1] : "";
}

static void add_folders_from(GPtrArray *folders, const char *variable) {
    GPtrArray *listed = folders_of_variable(variable);
    EACH(const char, folder, listed)
        array_add_once(folders, *folder ? folder : ".");
}

void passed_on_read(Settings *settings) {
    GPtrArray *given = pool_array(), *words = pool_array();
    add_words(given, g_getenv("NVCC_PREPEND_FLAGS"));
    g_ptr_array_extend(given, settings->passed_on, NULL, NULL);
    add_words(given, g_getenv("NVCC_APPEND_FLAGS"));
    add_all(words, given, 0);

    settings->macros = joined(settings->defines, values_of(words, "-D --define-macro"));
    settings->search_dirs =
        joined(joined(settings->include_dirs, values_of(words, "-I --include-path")),
               values_of(words, "-isystem --system-include -iquote -idirafter"));
    settings->host_search_dirs = pool_array();
    add_folders_from(settings->host_search_dirs, "CPATH");
    add_folders_from(settings->host_search_dirs, "CPLUS_INCLUDE_PATH");
    add_folders_from(settings->host_search_dirs, "INCLUDE");
    settings->relocatable =
        same(last_of(values_of(words, "-rdc --relocatable-device-code")), "true");
    settings->links_libraries = values_of(words, "-L --library-path")->len > 0;
    settings->cxx_standard = g_str_has_prefix(last_of(values_of(words, "-std --std")), "c++2")
                                 ? "-std=gnu++20"
                                 : "-std=gnu++17";
    settings->named_files = pool_array();
    GPtrArray *pieces = array_split(array_join(words, ","), ",=");
    EACH(const char, piece, pieces)
        if (g_file_test(piece, G_FILE_TEST_IS_REGULAR))
            array_add_once(settings->named_files, piece);
}
