/* cuda-dyn link: runs a compiler, with the archives in place of the CUDA libraries that it links.
 *
 * A -L reaches only a library that is named by -l, and only if no other -L stands before it. Here
 * the whole line is in sight, so that nothing depends on how a build system came to write it. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/tokens.h"
#include "commands/commands.h"

enum { LIMIT_MIB = 64 };

typedef struct {
    const char *folder;
    GPtrArray *only; /* the files that may be replaced, with links followed, or NULL for any */
} Archives;

/* A walk along one link command. */
typedef struct {
    const Archives *archives;
    GPtrArray *named; /* the -l flags of the archives that it has met */
    bool takes_whole; /* --whole-archive holds */
} Walk;

static const char *word_before(GPtrArray *words, guint index) {
    return index > 0 ? words->pdata[index - 1] : "";
}

static bool matches(const char *pattern, const char *word) {
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

/* The word after -Xlinker and the like is another program's. */
static bool only_compiles(GPtrArray *words) {
    EACH(const char, word, words)
        if (!g_str_has_prefix(word_before(words, word_index), "-X") &&
            is_one_of(word, "-c -S -E -M -MM -fsyntax-only --precompile --analyze -emit-ast"))
            return true;
    return false;
}

/* A header is precompiled with no -c. */
static bool compiles_a_header(GPtrArray *words) {
    EACH(const char, word, words) {
        bool is_value =
            is_one_of(word_before(words, word_index), "-include --pre-include -imacros -D -MT -MQ");
        if (!is_value && matches("^((-x)?[a-z+-]+-header|[^-].*\\.(h|hh|hpp|hxx|H))$", word))
            return true;
    }
    return false;
}

/* The words in a response file, or NULL if `path` is none. */
static GPtrArray *words_in(const char *path) {
    char **inside = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_shell_parse_argv(read_text_input(path, "response file", LIMIT_MIB), NULL, &inside, NULL))
        return NULL;
    return array_of(pool_own(inside, (GDestroyNotify)g_strfreev));
}

static void add_for_linker(GPtrArray *line, char *word) {
    GPtrArray *inside = *word == '@' ? words_in(word + 1) : NULL;
    GPtrArray *parts = inside ? inside : array_of((char *[]){word, NULL});
    EACH(char, part, parts) {
        g_ptr_array_add(line, "-Xlinker");
        g_ptr_array_add(line, part);
    }
}

/* The same command with its response files opened, and each -l flag in one word. */
static GPtrArray *spelled_out(GPtrArray *words) {
    GPtrArray *line = pool_array();
    for (guint i = 0; i < words->len; i++) {
        char *word = words->pdata[i];
        bool has_next = i + 1 < words->len;
        if (has_next && is_one_of(word, "-l --options-file -optf"))
            word =
                pool_printf(same(word, "-l") ? "%s%s" : "%s=%s", word, (char *)words->pdata[++i]);
        GPtrArray *inside = *word == '@' ? words_in(word + 1)
                            : matches("^(--options-file|-optf)=", word)
                                ? words_in(strchr(word, '=') + 1)
                                : NULL;
        if (inside) {
            g_ptr_array_extend(line, inside, NULL, NULL);
        } else if (has_next && same(word, "-Xlinker")) {
            add_for_linker(line, words->pdata[++i]);
        } else if (g_str_has_prefix(word, "-Wl,") && strstr(word, ",@")) {
            GPtrArray *parts = array_split(word + strlen("-Wl,"), ",");
            EACH(char, part, parts)
                add_for_linker(line, part);
        } else {
            g_ptr_array_add(line, word);
        }
    }
    return line;
}

/* The link name in a shared library's or an import library's path, or NULL. */
static const char *link_name_in(const char *path) {
    g_autoptr(GRegex) pattern =
        g_regex_new("(?:^|/)(?:lib)?([^/]+)\\.(?:so[.0-9]*|lib|dll\\.a)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, path, 0, &match) ? pool_take(g_match_info_fetch(match, 1)) : NULL;
}

/* Without a list, a relative path is taken for one of the project's own libraries. */
static bool may_replace(const Archives *archives, const char *path) {
    if (!archives->only)
        return g_path_is_absolute(path);
    const char *file = resolve_path(path);
    return file && array_has(archives->only, file);
}

/* The -l flag for the archive that stands in for `word`, which is noted; else NULL. */
static char *stand_in(Walk *walk, const char *word) {
    const char *name = NULL;
    if (g_str_has_prefix(word, "-l"))
        name = word[2] == ':' ? link_name_in(word + 3) : word + 2;
    else if (may_replace(walk->archives, word))
        name = link_name_in(word);
    if (!name || !resolve_path(pool_printf("%s/lib%s.a", walk->archives->folder, name)))
        return NULL;
    char *flag = pool_printf("-l%s", name);
    array_add_once(walk->named, flag);
    return flag;
}

/* Rewrites the linker's own words, which have commas between them. Where whole archives are taken,
 * a flag that changes nothing fills a library's place, as the list may not become empty. */
static char *for_linker(Walk *walk, const char *list) {
    GPtrArray *parts = array_split(list, ",");
    EACH(char, part, parts) {
        if (matches("^--?(whole-archive|no-whole-archive|pop-state)$", part))
            walk->takes_whole = matches("^--?whole", part);
        char *flag = stand_in(walk, part);
        if (flag)
            parts->pdata[part_index] = walk->takes_whole ? "--whole-archive" : flag;
    }
    return array_join(parts, ",");
}

/* A shared library also serves the files after it on the line, and an archive does not. So each is
 * named once more at the end. Under --whole-archive it is named only there, since each archive has
 * the loader. Returns NULL if the line names none. */
static GPtrArray *with_stand_ins(const Archives *archives, GPtrArray *words) {
    Walk walk = {archives, pool_array(), false};
    GPtrArray *line = pool_array();
    EACH(char, word, words) {
        const char *before = word_before(words, word_index);
        char *flag = NULL;
        if (is_one_of(before, "-Xlinker --linker-options")) {
            g_ptr_array_add(line, for_linker(&walk, word));
        } else if (matches("^(-Wl,|-Xlinker=|--linker-options=)", word)) {
            int length = (int)strcspn(word, ",=") + 1;
            g_ptr_array_add(line,
                            pool_printf("%.*s%s", length, word, for_linker(&walk, word + length)));
        } else if (same(before, "-o") || !(flag = stand_in(&walk, word))) {
            g_ptr_array_add(line, word);
        } else if (!walk.takes_whole) {
            g_ptr_array_add(line, flag);
        }
    }
    g_ptr_array_extend(line, walk.named, NULL, NULL);
    return walk.named->len > 0 ? line : NULL;
}

/* The compiler may be several words, so the folder goes before the first that could name another.
 */
static void put_folder_first(GPtrArray *words, const char *folder) {
    guint at = 1;
    while (at < words->len &&
           !matches("^(-L|-Wl,|-X|@|--linker-options|--options-file|-optf)", words->pdata[at]))
        at++;
    g_ptr_array_insert(words, (int)at, pool_printf("-L%s", folder));
}

static GPtrArray *files_in(const char *list) {
    GPtrArray *files = pool_array();
    GPtrArray *lines = array_split(read_text_input(list, "list of files", LIMIT_MIB), "\r\n");
    EACH(const char, line, lines)
        if (resolve_path(line))
            g_ptr_array_add(files, (char *)resolve_path(line));
    return files;
}

/* For a line that is too long once its response files are open. The new file has no name, so that
 * nothing is left to remove. */
static GPtrArray *through_response_file(GPtrArray *line, guint kept) {
    g_autoptr(GRegex) special = g_regex_new("[\\s'\"\\\\]", G_REGEX_RAW, 0, NULL);
    GPtrArray *short_line = pool_array();
    FILE *file = tmpfile();
    EACH(char, word, line)
        if (word_index < kept)
            g_ptr_array_add(short_line, word);
        else if (file)
            fprintf(file, "%s\n",
                    (char *)pool_take(g_regex_replace(special, word, -1, 0, "\\\\\\0", 0, NULL)));
    if (!file || fflush(file) != 0 || ferror(file))
        fail("cannot write a response file: %s. Make room in /tmp.", g_strerror(errno));
    rewind(file);
    g_ptr_array_add(short_line, pool_printf("@/dev/fd/%d", fileno(file)));
    return short_line;
}

/* Returns only if the command cannot be run. */
static void become(GPtrArray *line) {
    GPtrArray *ended = pool_array();
    g_ptr_array_extend(ended, line, NULL, NULL);
    g_ptr_array_add(ended, NULL);
    execvp(ended->pdata[0], (char **)ended->pdata);
}

static int run(char **arguments) {
    char *list = NULL;
    const GOptionEntry options[] = {{"files", 0, 0, G_OPTION_ARG_FILENAME, &list,
                                     "Of the libraries named by path, replace only those in FILE",
                                     "FILE"},
                                    {0}};
    GPtrArray *words = pool_array();
    GPtrArray *operands = command_parse(&link_command, arguments, options, words);
    if (operands->len != 1 || words->len == 0)
        fail("link needs the archives' folder, then '--' and the compiler's command.");
    Archives archives = {operands->pdata[0], list ? files_in(list) : NULL};
    if (!g_file_test(archives.folder, G_FILE_TEST_IS_DIR))
        fail("%s is not a folder. Write the archives with 'cuda-dyn archives -o', and give their "
             "absolute path.",
             archives.folder);

    GPtrArray *whole = spelled_out(words), *line = words;
    guint compiler_words = 1; /* with its launchers, and perhaps some operands */
    while (compiler_words < words->len && !matches("^[-@]", words->pdata[compiler_words]))
        compiler_words++;
    if (!only_compiles(whole)) {
        GPtrArray *changed = with_stand_ins(&archives, whole);
        line = changed ? changed : words;
        if (changed || !compiles_a_header(whole))
            put_folder_first(line, archives.folder);
    }
    become(line);
    if (errno == E2BIG)
        become(through_response_file(line, compiler_words));
    fail("cannot run %s: %s. Check the command after '--'.", (char *)words->pdata[0],
         g_strerror(errno));
}

const Command link_command = {"link", "DIR -- COMPILER [ARGUMENT...]",
                              "Run a compiler, with the archives in place of the CUDA libraries",
                              "make CC=\"cuda-dyn link $PWD/lazy -- gcc\"", run};
