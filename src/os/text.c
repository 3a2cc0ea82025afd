/* Memory, strings and lists. Text grows to fit, so a long path is never cut into another. */
#include "os/os.h"

static void *cuda_dyn_shortage_count;

CUDA_DYN_PRIVATE void *cuda_dyn_shortages(void) {
    return CUDA_DYN_GET(&cuda_dyn_shortage_count);
}

CUDA_DYN_PRIVATE void cuda_dyn_count_shortage(void) {
    void *old = cuda_dyn_shortages(); /* if the swap fails, another thread has raised it */
    (void)CUDA_DYN_REPLACE(&cuda_dyn_shortage_count, old, (void *)((uintptr_t)old + 1));
}

CUDA_DYN_PRIVATE void *cuda_dyn_allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        cuda_dyn_count_shortage();
    return memory;
}

CUDA_DYN_PRIVATE void cuda_dyn_vappend(char **text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t used = *text ? strlen(*text) : 0;
    int more = vsnprintf(NULL, 0, format, arguments);
    char *grown = more < 0 ? NULL : (char *)realloc(*text, used + (size_t)more + 1);
    if (grown) {
        vsnprintf(grown + used, (size_t)more + 1, format, again);
        *text = grown;
    } else {
        cuda_dyn_count_shortage();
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

CUDA_DYN_PRIVATE char *cuda_dyn_duplicate(const char *text) {
    return cuda_dyn_join(text, "", "");
}

CUDA_DYN_PRIVATE int cuda_dyn_any(char *text) {
    int any = text != NULL;
    free(text);
    return any;
}

/* In a path, Windows tells neither the cases nor the two slashes apart. */
static int cuda_dyn_path_letter(char letter) {
#ifdef _WIN32
    if (letter >= 'A' && letter <= 'Z')
        return letter - 'A' + 'a';
    if (letter == '\\')
        return '/';
#endif
    return letter;
}

/* A glob with * and ?. */
CUDA_DYN_PRIVATE int cuda_dyn_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = name;
        } else if (cuda_dyn_path_letter(*pattern) == cuda_dyn_path_letter(*name) ||
                   *pattern == '?') {
            name++;
            while (*pattern == '?' && (*name & 0xc0) == 0x80) /* the rest of a UTF-8 character */
                name++;
            pattern++;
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

CUDA_DYN_PRIVATE const char *cuda_dyn_next(const char *item) {
    return item + strlen(item) + 1;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_paired_with(const char *list, const char *key) {
    for (; *list; list = cuda_dyn_next(cuda_dyn_next(list)))
        if (strcmp(list, key) == 0)
            return cuda_dyn_next(list);
    return NULL;
}

CUDA_DYN_PRIVATE struct cuda_dyn_entry *cuda_dyn_entry_of(void *first, const char *text) {
    struct cuda_dyn_entry *entry = (struct cuda_dyn_entry *)first;
    while (entry && strcmp(entry->text, text) != 0)
        entry = entry->next;
    return entry;
}

CUDA_DYN_PRIVATE struct cuda_dyn_entry *cuda_dyn_enter_set(void **set, const char *text) {
    for (size_t size = strlen(text) + 1;;) {
        void *first = CUDA_DYN_GET(set);
        struct cuda_dyn_entry *entry = cuda_dyn_entry_of(first, text);
        if (entry || !(entry = (struct cuda_dyn_entry *)cuda_dyn_allocate(sizeof *entry + size)))
            return entry;
        entry->next = (struct cuda_dyn_entry *)first;
        entry->text = (char *)memcpy(entry + 1, text, size);
        if (CUDA_DYN_REPLACE(set, first, entry))
            return entry;
        free(entry);
    }
}

/* Compares runs of digits as numbers, so that cuda-12.10 ranks above cuda-12.9. */
static int cuda_dyn_compare(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    int longer = (int)strspn(a, "0123456789") - (int)strspn(b, "0123456789");
    return longer ? longer : *a - *b;
}

CUDA_DYN_PRIVATE void cuda_dyn_rank(char **best, const char *name, const char *pattern,
                                    const char *below) {
    if (*name == '.' || !cuda_dyn_matches(pattern, name) ||
        (below && cuda_dyn_compare(name, below) >= 0) ||
        (*best && cuda_dyn_compare(name, *best) <= 0))
        return;
    free(*best);
    *best = cuda_dyn_duplicate(name);
}
