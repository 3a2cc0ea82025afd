/* What differs between Unix and Windows, where GLib has no call for it. No other file of the
 * generator asks the preprocessor which system it is on. One that must choose a name or a remedy
 * tests ON_WINDOWS, so that both branches are compiled everywhere. */
#pragma once

#include <signal.h>

#include "base/pool.h"

#ifdef G_OS_WIN32
#define ON_WINDOWS true
#define EXE ".exe"
#define ROOT_FOLDER "C:/"
#define TEMPORARY_FOLDER "TEMP" /* the variable that names it */
#else
#define ON_WINDOWS false
#define EXE ""
#define ROOT_FOLDER "/"
#define TEMPORARY_FOLDER "TMPDIR"
#endif

/* ---- This program ---- */

/* Returns the arguments after the program's name. On Windows they are in UTF-8, as all paths are,
 * and so is what is printed, with lines that end in \n. */
char **system_start(int argc, char **argv);
/* Runs no exit handler, since libclang may be at work on another thread. */
G_NORETURN void system_exit(int status);

/* The file of this program, and that of libclang if the system can tell; else NULL. */
const char *own_program(void);
const char *libclang_file(void);

/* Whether the C library of Windows exports it. Always false on Unix. */
bool is_in_msvcrt(const char *symbol);

/* The most that was in use at one time, or 0 if the system cannot tell. */
long peak_memory_mib(void);

/* From now on a crash prints `last_words` and exits with 1. That holds for a stack overflow too, on
 * each thread that has called guard_thread(). */
void report_crashes(const char *last_words);
void guard_thread(void);

/* Puts off signals to stop, for work that must be finished or cleared away first. Letting them
 * through again ends the program if one came. Does not nest. */
void signals_hold(bool held);
extern volatile sig_atomic_t stop_signal; /* the one that is waiting, or 0 */

/* ---- Files ---- */

/* When the file last changed, in microseconds, or G_MAXINT64 if it is not there. This is its ctime,
 * which unlike mtime cannot be set. */
gint64 change_time(const char *path);

/* Text that is equal for all paths of one file, or NULL if nothing is there. */
const char *file_identity(const char *path);

/* The path with each name as the disk has it, as far as it exists. Windows accepts any case, and
 * short names such as PROGRA~1. */
char *spelling_on_disk(const char *path);

/* The errno that renaming another file to `path` would give, as far as it can be known, or 0.
 * Windows replaces no file that is read-only, or that a program has open. */
int obstacle_to_replacing(const char *path);

/* Always fails on Windows, where it takes a privilege. */
bool make_symbolic_link(const char *target, const char *link);

/* ---- Other programs ---- */

/* The words of a command line that is quoted in this system's way, or NULL with `error` set. */
char **split_command_line(const char *line, GError **error);

/* A compiler starts programs of its own. After adopt_descendants(), those of a process that was
 * spawned with this set-up end with end_process(), or at the latest with this program. */
void adopt_descendants(void);
extern const GSpawnChildSetupFunc isolate_child;
void end_process(GPid process);
