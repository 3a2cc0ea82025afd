/* Strings, lists and facts. Text grows to fit, so a long path is never cut into another. */
#include "os/os.h"

CUDA_DYN_PRIVATE void cuda_dyn_vappend(char **text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t used = *text ? strlen(*text) : 0;
    int more = vsnprintf(NULL, 0, format, arguments);
    char *grown = more < 0 ? NULL : (char *)realloc(*text, used + (size_t)more + 1);
    if (grown) {
        vsnprintf(grown + used, (size_t)more + 1, format, again);
        *text = grown;
    }
    va_end(again);
}

CUDA_DYN_PRIVATE void cuda_dyn_append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cuda_dyn_vappend(text, format, arguments);
    va_end(arguments);
}

CUDA_DYN_PRIVATE char *cuda_dyn_join(const char *first, const char *between, const char *last) {
    char *text = NULL;
    cuda_dyn_append(&text, "%s%s%s", first, between, last);
    return text;
}

CUDA_DYN_PRIVATE char *cuda_dyn_copy(const char *text, size_t length) {
    char *copy = NULL;
    cuda_dyn_append(&copy, "%.*s", (int)length, text);
    return copy;
}

/* A glob with * and ?. */
CUDA_DYN_PRIVATE int cuda_dyn_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = name;
        } else if (*pattern == *name || *pattern == '?') {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++resume;
        } else {
            return 0;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}

/* Whether two file names part ways within a number, as libcudart.so.12 and libcudart.so.13 do. */
CUDA_DYN_PRIVATE int cuda_dyn_is_other_version(const char *name, const char *file) {
    while (*name && *name == *file)
        name++, file++;
    return *name >= '0' && *name <= '9' && *file >= '0' && *file <= '9';
}

CUDA_DYN_PRIVATE const char *cuda_dyn_next(const char *item) {
    return item + strlen(item) + 1;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_fact_value(const char *fact, const char *key) {
    size_t length = strlen(key);
    return strncmp(fact, key, length) == 0 && fact[length] == '=' ? fact + length + 1 : NULL;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_fact(const char *facts, const char *key) {
    const char *value = NULL;
    for (; *facts && !value; facts = cuda_dyn_next(facts))
        value = cuda_dyn_fact_value(facts, key);
    return value;
}

CUDA_DYN_PRIVATE int cuda_dyn_number(const char *facts, const char *key) {
    const char *value = cuda_dyn_fact(facts, key);
    return value ? (int)strtol(value, NULL, 10) : 0;
}
