#include "base/jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIGNAL_POLL_MS = 20 };

typedef struct {
    Job *job;
    GPid process;
    guint watch; /* 0 once it has ended */
    int status;
} Child;

static const char *scratch;
static GPtrArray *running; /* of Child */

static void remove_tree(const char *path) {
    GDir *listing = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    if (listing) {
        for (const char *name; (name = g_dir_read_name(listing));)
            remove_tree(join_path(path, name));
        g_dir_close(listing);
    }
    g_remove(path);
}

const char *scratch_open(void) {
    GError *error = NULL;
    signals_hold(true);
    scratch = with_slashes(pool_take(g_dir_make_tmp("cuda-dyn-XXXXXX", &error)));
    if (!scratch)
        fail("%s. Set " TEMPORARY_FOLDER " to another folder.", error->message);
    running = pool_array();
    before_failing(scratch_close);
    adopt_descendants();
    return scratch;
}

void scratch_close(void) {
    before_failing(NULL);
    EACH(Child, child, running) {
        if (child->watch)
            g_source_remove(child->watch);
        end_process(child->process);
        g_spawn_close_pid(child->process);
    }
    remove_tree(scratch);
    signals_hold(false);
}

const char *shell_line(GPtrArray *words) {
    GPtrArray *quoted = pool_array();
    EACH(char, word, words)
        if (g_regex_match_simple("^[-\\w+=,./:@]+\\z", word, G_REGEX_RAW, 0))
            g_ptr_array_add(quoted, word);
        else
            g_ptr_array_add(quoted, ON_WINDOWS ? pool_printf("\"%s\"", word)
                                               : pool_take(g_shell_quote(word)));
    return array_join(quoted, " ");
}

static const char *log_of(const Job *job) {
    return join_path(job->folder, "log");
}

static void note_exit(GPid process, int status, void *data) {
    (void)process;
    Child *child = data;
    child->status = status;
    child->watch = 0;
}

/* Its output goes to a file, so that two jobs' diagnostics never mix. */
const char *jobs_start(Job *job, bool verbose) {
    if (verbose)
        fprintf(stderr, "%s\n", shell_line(job->command));
    g_mkdir(job->folder, 0700);
    int log = g_open(log_of(job), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (log < 0)
        return pool_printf("cannot write %s: %s", log_of(job), g_strerror(errno));
    g_autoptr(GPtrArray) words = g_ptr_array_copy(job->command, NULL, NULL);
    g_ptr_array_add(words, NULL);
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), TEMPORARY_FOLDER, job->folder, TRUE);
    if (ON_WINDOWS) /* compilers look at this one first */
        environment = g_environ_setenv(environment, "TMP", job->folder, TRUE);
    g_autoptr(GError) error = NULL;
    Child *child = POOL_NEW(Child);
    child->job = job;
    job->started = g_get_real_time();
    g_spawn_async_with_fds(NULL, (char **)words->pdata, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                           isolate_child, NULL, &child->process, -1, log, log, &error);
    g_close(log, NULL);
    if (error)
        return pool_printf("%s", error->message);
    child->watch = g_child_watch_add(child->process, note_exit, child);
    g_ptr_array_add(running, child);
    return NULL;
}

/* Progress is one line that is written over, and only on a terminal. */
static void show_progress(const char *text) {
    enum { WIDTH = 79 };
    static int shown;
    if (!g_log_writer_supports_color(fileno(stderr)) || (!shown && !*text))
        return;
    fprintf(stderr, "\r%*s\r", shown, "");
    shown = fprintf(stderr, "%.*s", WIDTH, text);
}

static const char *finish(const Child *child) {
    if (child->status != 0) /* what it started may still be running */
        end_process(child->process);
    g_spawn_close_pid(child->process);
    Job *job = child->job;
    char *log = NULL;
    job->log = g_file_get_contents(log_of(job), &log, NULL, NULL) ? pool_take(log) : "";
    if (!job->is_chatty || child->status != 0)
        fputs(job->log, stderr);
    const char *problem =
        child->status == 0
            ? job->collect(job)
            : pool_printf("%s failed on %s", base_name(job->command->pdata[0]), job->title);
    job->succeeded = !problem;
    remove_tree(job->folder); /* now, since a large project's would fill a small /tmp */
    return problem;
}

static gboolean wake_up(void *unused) {
    (void)unused;
    return G_SOURCE_CONTINUE;
}

static Child *wait_for_one(void) {
    while (!stop_signal) {
        EACH(Child, child, running)
            if (!child->watch)
                return g_ptr_array_steal_index(running, child_index);
        g_main_context_iteration(NULL, TRUE);
    }
    return NULL;
}

const char *jobs_run(GPtrArray *jobs, int width, bool verbose) {
    const char *problem = NULL;
    guint timer = g_timeout_add(SIGNAL_POLL_MS, wake_up, NULL), started = 0, done = 0;
    while (!problem && done < jobs->len) {
        Job *next = started < jobs->len ? jobs->pdata[started] : NULL;
        if (((Job *)jobs->pdata[done])->succeeded) {
            done++;
        } else if (next && (next->started || (running->len < (guint)width && !stop_signal))) {
            problem = next->started ? NULL : jobs_start(next, verbose);
            started++;
        } else {
            show_progress(pool_printf("[%u/%u] %s", started, jobs->len,
                                      ((Job *)jobs->pdata[MAX(started, 1) - 1])->title));
            Child *child = wait_for_one();
            show_progress("");
            problem = child ? finish(child) : "interrupted";
        }
    }
    g_source_remove(timer);
    return problem;
}
