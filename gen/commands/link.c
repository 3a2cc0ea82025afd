/* cuda-dyn link: runs a compiler, with the archives in place of the CUDA libraries that it links.
 *
 * A -L reaches only a library that is named by -l, and only if no other -L stands before it. Here
 * the whole line is in sight, so that nothing depends on how a build system came to write it. */
#include <errno.h>
#include <unistd.h>

#include "base/tokens.h"
#include "commands/commands.h"

enum { LIMIT_MIB = 64 };

typedef struct {
    const char *folder;
    GPtrArray *only; /* the files that may be replaced, with links followed, or NULL for any */
} Archives;

/* The word after -Xlinker and the like is another program's. */
static bool is_link(GPtrArray *words) {
    EACH(const char, word, words)
        if (word_index > 0 && !g_str_has_prefix(words->pdata[word_index - 1], "-X") &&
            is_one_of(word, "-c -S -E -M -MM -fsyntax-only --precompile"))
            return false;
    return true;
}

/* A word @FILE stands for the words in that file. */
static GPtrArray *with_response_files(GPtrArray *words) {
    GPtrArray *all = pool_array();
    EACH(char, word, words) {
        char **inside = NULL;
        if (*word == '@' && g_file_test(word + 1, G_FILE_TEST_IS_REGULAR) &&
            g_shell_parse_argv(read_text_input(word + 1, "response file", LIMIT_MIB), NULL, &inside,
                               NULL))
            g_ptr_array_extend(all, array_of(pool_own(inside, (GDestroyNotify)g_strfreev)), NULL,
                               NULL);
        else
            g_ptr_array_add(all, word);
    }
    return all;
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

/* The -l flag for the archive that stands in for `word`, which is added to `named`; else `word`. */
static char *stand_in(const Archives *archives, char *word, GPtrArray *named) {
    const char *name = NULL;
    if (g_str_has_prefix(word, "-l"))
        name = word[2] == ':' ? link_name_in(word + 3) : word + 2;
    else if (may_replace(archives, word))
        name = link_name_in(word);
    if (!name || !resolve_path(pool_printf("%s/lib%s.a", archives->folder, name)))
        return word;
    char *flag = pool_printf("-l%s", name);
    array_add_once(named, flag);
    return flag;
}

/* The same for each part of -Wl,A,B. */
static char *stand_ins_for_linker(const Archives *archives, const char *word, GPtrArray *named) {
    GPtrArray *parts = array_split(word, ",");
    EACH(char, part, parts)
        parts->pdata[part_index] = stand_in(archives, part, named);
    return array_join(parts, ",");
}

/* A shared library also serves the files after it on the line, and an archive does not. So each is
 * named once more at the end. Returns NULL if the line names none. */
static GPtrArray *with_stand_ins(const Archives *archives, GPtrArray *words) {
    GPtrArray *line = pool_array(), *named = pool_array();
    EACH(char, word, words) {
        const char *before = word_index > 0 ? words->pdata[word_index - 1] : "";
        char *changed = word;
        if (same(before, "-l"))
            stand_in(archives, pool_printf("-l%s", word), named);
        else if (g_str_has_prefix(word, "-Wl,"))
            changed = stand_ins_for_linker(archives, word, named);
        else if (!same(before, "-o"))
            changed = stand_in(archives, word, named);
        g_ptr_array_add(line, changed);
    }
    g_ptr_array_extend(line, named, NULL, NULL);
    return named->len > 0 ? line : NULL;
}

/* The compiler may be several words, so the folder goes before the first that could name another.
 */
static void put_folder_first(GPtrArray *words, const char *folder) {
    guint at = 1;
    while (at < words->len &&
           !g_regex_match_simple("^(-L|-Wl,|-X|@)", words->pdata[at], G_REGEX_RAW, 0))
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

    GPtrArray *whole = with_response_files(words);
    if (is_link(whole)) {
        GPtrArray *changed = with_stand_ins(&archives, whole);
        words = changed ? changed : words;
        put_folder_first(words, archives.folder);
    }
    g_ptr_array_add(words, NULL);
    execvp(words->pdata[0], (char **)words->pdata);
    fail("cannot run %s: %s. Check the command after '--'.", (char *)words->pdata[0],
         g_strerror(errno));
}

const Command link_command = {"link", "DIR -- COMPILER [ARGUMENT...]",
                              "Run a compiler, with the archives in place of the CUDA libraries",
                              "make CC=\"cuda-dyn link $PWD/lazy -- gcc\"", run};
