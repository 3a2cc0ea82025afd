#include "switch/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/jobs.h"
#include "base/record.h"
#include "model/toolkit.h"

static int lock = -1;

/* One folder of the cache. */
typedef struct {
    GPtrArray *options, *inputs;
    const char *flags, *recipe, *folder;
} CacheEntry;

static GPtrArray *options_of(const Headers *headers, const char *libs,
                             const LinkSettings *settings) {
    GPtrArray *words = pool_array();
    g_ptr_array_extend(words, settings->passed_on, NULL, NULL);
    if (libs)
        g_ptr_array_add(words, pool_printf("--libs=%s", libs));
    if (headers->toolkit)
        g_ptr_array_add(words, pool_printf("--toolkit=%s", resolve_path(headers->toolkit)));
    EACH(const char, folder, headers->extra)
        g_ptr_array_add(words, pool_printf("--include=%s", folder));
    return words;
}

/* Every release of a library installs its main header anew. */
static GPtrArray *inputs_of(const Headers *headers, const Linker *linker,
                            const LinkSettings *settings) {
    GPtrArray *inputs = array_of(settings->description_files);
    g_ptr_array_add(inputs, join_path(own_tools(), "generator"));
    g_ptr_array_add(inputs, linker->compiler->pdata[0]);
    EACH(Description, about, settings->descriptions) {
        const char *header = find_header(headers->include_dirs, about->headers->pdata[0]);
        if (header)
            array_add_once(inputs, resolve_path(header));
    }
    return inputs;
}

static CacheEntry entry_for(GPtrArray *options, GPtrArray *inputs, const Linker *linker,
                            const LinkSettings *settings) {
    CacheEntry self = {options, inputs, .flags = settings->cflags ? settings->cflags : ""};
    self.recipe =
        pool_printf("%s\n%s\n%s\n%s", array_join(options, "\n"), array_join(linker->compiler, "\n"),
                    self.flags, array_join(inputs, "\n"));
    self.folder = pool_printf("%s/cuda-dyn/%s", absolute_path(g_get_user_cache_dir()),
                              digest_of_text(self.recipe));
    return self;
}

static bool is_current(const CacheEntry *entry) {
    return record_is_current(join_path(entry->folder, "record"), entry->recipe);
}

static void wait_for_turn(const char *folder) {
    if (g_mkdir_with_parents(folder, 0700) == 0)
        lock = open(join_path(folder, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0 || (flock(lock, LOCK_EX) != 0 && !stop_signal))
        fail("cannot use the cache %s: %s. Set XDG_CACHE_HOME to another folder.", folder,
             g_strerror(errno));
}

/* Returns the errors, or NULL. The build's own CC and CFLAGS are for its own code. */
static const char *build(const CacheEntry *entry, const Linker *linker) {
    gint64 started = g_get_real_time();
    char *words[] = {"env",
                     "CPPFLAGS=",
                     pool_printf("CFLAGS=%s", entry->flags),
                     pool_printf("CC=%s", shell_line(linker->compiler)),
                     pool_printf("AR=%s", shell_line(array_of_one(linker_tool(linker, "ar")))),
                     join_path(own_tools(), "generator"),
                     "archives",
                     pool_printf("--output=%s", entry->folder),
                     NULL};
    GPtrArray *command = array_of(words);
    g_ptr_array_extend(command, entry->options, NULL, NULL);
    FILE *log = nameless_file("", 0);
    int status = process_run(command, log, log);
    if (stop_signal)
        process_end_like(stop_signal);
    if (status != 0)
        return g_strchomp(pool_printf("%s", text_of(log)));
    record_write(join_path(entry->folder, "record"), entry->recipe, entry->inputs,
                 glob_under(entry->folder, "lib*.a"), started);
    return NULL;
}

static const char *names_of(GPtrArray *libraries, const LinkSettings *settings) {
    GPtrArray *names = array_of_one(same(settings->required, "all") ? NULL : settings->required);
    EACH(Linked, library, libraries)
        array_add_once(names, library->about->name);
    return array_join(names, ",");
}

/* One loader serves all links. But if the headers of some other library cannot be read, as in a
 * partial installation, a link gets one for its own libraries. */
const char *cache_acquire(const Headers *headers, GPtrArray *libraries, const Linker *linker,
                          const LinkSettings *settings) {
    GPtrArray *inputs = inputs_of(headers, linker, settings);
    const char *every = settings->description_files && !settings->libs ? "all" : NULL;
    CacheEntry whole = entry_for(options_of(headers, every, settings), inputs, linker, settings);
    CacheEntry own = entry_for(options_of(headers, names_of(libraries, settings), settings), inputs,
                               linker, settings);
    wait_for_turn(whole.folder);
    if (is_current(&whole))
        return whole.folder;
    if (is_current(&own))
        return own.folder;
    if (!build(&whole, linker))
        return whole.folder;
    const char *errors = build(&own, linker);
    if (errors)
        fail("cannot build the loader for %s, so that link fails:\n%s", linker->output, errors);
    return own.folder;
}

void cache_release(void) {
    if (lock >= 0)
        close(lock);
    lock = -1;
}
