#include "base/system.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

enum { HANDLER_STACK_SIZE = 64 * 1024 };

static const char *crash_message;

#ifndef G_OS_WIN32

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};

char **system_start(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    return argv + (argc > 0);
}

void system_exit(int status) {
    _Exit(status);
}

const char *own_program(void) {
    return pool_take(g_file_read_link("/proc/self/exe", NULL));
}

const char *libclang_file(void) {
    return NULL;
}

bool is_in_msvcrt(const char *symbol) {
    (void)symbol;
    return false;
}

long peak_memory_mib(void) {
#ifdef __linux__
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_maxrss / 1024 : 0;
#else
    return 0;
#endif
}

static void report_crash(int signal_number) {
    (void)signal_number;
    _exit(write(STDERR_FILENO, crash_message, strlen(crash_message)) < 0 ? 2 : 1);
}

void report_crashes(const char *last_words) {
    struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
    crash_message = last_words;
    sigaction(SIGSEGV, &action, NULL);
}

/* A sanitizer gives each thread such a stack itself. */
void guard_thread(void) {
    static _Thread_local char memory[HANDLER_STACK_SIZE];
    stack_t stack = {.ss_sp = memory, .ss_size = sizeof memory}, present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&stack, NULL);
}

gint64 change_time(const char *path) {
    GStatBuf file;
    if (g_stat(path, &file) != 0)
        return G_MAXINT64;
#ifdef __linux__
    return (gint64)file.st_ctim.tv_sec * G_USEC_PER_SEC + file.st_ctim.tv_nsec / 1000;
#else
    return (gint64)file.st_ctime * G_USEC_PER_SEC;
#endif
}

const char *file_identity(const char *path) {
    GStatBuf file;
    if (g_stat(path, &file) != 0)
        return NULL;
    return pool_printf("%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
}

char *spelling_on_disk(const char *path) {
    return pool_copy(path, strlen(path));
}

int obstacle_to_replacing(const char *path) {
    (void)path;
    return 0;
}

bool make_symbolic_link(const char *target, const char *link) {
    return symlink(target, link) == 0;
}

char **split_command_line(const char *line, GError **error) {
    char **words = NULL;
    g_shell_parse_argv(line, NULL, &words, error);
    return pool_own(words, (GDestroyNotify)g_strfreev);
}

/* Their orphans become our children, so that we can wait until they are gone. */
void adopt_descendants(void) {
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

/* A process group lets one signal end them all. */
static void start_group(void *unused) {
    (void)unused;
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

const GSpawnChildSetupFunc isolate_child = start_group;

void end_process(GPid process) {
    kill(-process, SIGKILL);
    while (waitpid(-process, NULL, 0) > 0 || errno == EINTR)
        continue;
}

#else

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <psapi.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGBREAK};
static UINT consoles_code_page;

static const wchar_t *wide(const char *text) {
    const wchar_t *converted = pool_own(g_utf8_to_utf16(text, -1, NULL, NULL, NULL), g_free);
    return converted ? converted : L"";
}

/* If it was UTF-8 already, that may be the doing of another run, which undoes it. */
static void restore_console(void) {
    if (consoles_code_page != CP_UTF8)
        SetConsoleOutputCP(consoles_code_page);
}

char **system_start(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    consoles_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console); /* GLib exits by itself after --help */
    argv = pool_own(g_win32_get_command_line(), (GDestroyNotify)g_strfreev);
    return argv + (argc > 0);
}

/* _Exit() would still run each DLL's destructors. */
void system_exit(int status) {
    fflush(stderr);
    restore_console();
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    _Exit(status);
}

static const char *file_of_module(HMODULE module) {
    wchar_t path[32768]; /* the longest that there is */
    if (!module || GetModuleFileNameW(module, path, G_N_ELEMENTS(path)) == 0)
        return NULL;
    return g_strdelimit(pool_take(g_utf16_to_utf8(path, -1, NULL, NULL, NULL)), "\\", '/');
}

const char *own_program(void) {
    return file_of_module(GetModuleHandleW(NULL));
}

const char *libclang_file(void) {
    return file_of_module(GetModuleHandleW(L"libclang.dll"));
}

bool is_in_msvcrt(const char *symbol) {
    HMODULE library = LoadLibraryExW(L"msvcrt.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return library && GetProcAddress(library, symbol);
}

long peak_memory_mib(void) {
    PROCESS_MEMORY_COUNTERS counters;
    return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)
               ? (long)(counters.PeakWorkingSetSize >> 20)
               : 0;
}

static LONG WINAPI report_crash(EXCEPTION_POINTERS *exception) {
    (void)exception;
    _write(2, crash_message, (unsigned)strlen(crash_message));
    system_exit(EXIT_FAILURE);
}

void report_crashes(const char *last_words) {
    crash_message = last_words;
    SetUnhandledExceptionFilter(report_crash);
}

void guard_thread(void) {
    ULONG size = HANDLER_STACK_SIZE;
    SetThreadStackGuarantee(&size);
}

/* Opens a file or a folder. */
static HANDLE open_existing(const char *path, DWORD access, DWORD sharing) {
    return CreateFileW(wide(path), access, sharing, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

static HANDLE open_to_ask(const char *path) {
    return open_existing(path, FILE_READ_ATTRIBUTES,
                         FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE);
}

/* Windows counts tenths of a microsecond since 1601. FAT keeps only the time of writing. */
gint64 change_time(const char *path) {
    const gint64 seconds_until_1970 = 11644473600;
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return G_MAXINT64;
    FILE_BASIC_INFO times;
    bool known = GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!known)
        return G_MAXINT64;
    gint64 ticks = (times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime).QuadPart;
    return ticks / 10 - seconds_until_1970 * G_USEC_PER_SEC;
}

/* Some network drives give every file the number 0. */
const char *file_identity(const char *path) {
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    BY_HANDLE_FILE_INFORMATION about;
    bool known = GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    if (!known || (about.nFileIndexHigh == 0 && about.nFileIndexLow == 0))
        return pool_take(g_utf8_casefold(pool_take(g_canonicalize_filename(path, NULL)), -1));
    return pool_printf("%lx:%lx:%lx", about.dwVolumeSerialNumber, about.nFileIndexHigh,
                       about.nFileIndexLow);
}

static const char *name_on_disk(const char *path, const char *name) {
    WIN32_FIND_DATAW found;
    bool is_plain = name[strspn(name, ".")] && !strpbrk(name, "*?<>\"");
    HANDLE search = is_plain ? FindFirstFileW(wide(path), &found) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE)
        return name;
    FindClose(search);
    const char *stored = pool_take(g_utf16_to_utf8(found.cFileName, -1, NULL, NULL, NULL));
    return stored ? stored : name;
}

char *spelling_on_disk(const char *path) {
    static GHashTable *known;
    known = known ? known : pool_names();
    char *spelling = g_hash_table_lookup(known, path);
    if (spelling)
        return pool_copy(spelling, strlen(spelling));
    const char *below_root = g_path_skip_root(path);
    const char *slash = strrchr(below_root ? below_root : path, '/');
    const char *name = slash ? slash + 1 : below_root ? below_root : path;
    char *folder = pool_copy(path, (size_t)((slash ? slash : name) - path));
    if (!slash && below_root && folder[1] == ':')
        folder[0] = g_ascii_toupper(folder[0]);
    spelling = pool_printf("%s%s%s", slash ? spelling_on_disk(folder) : folder, slash ? "/" : "",
                           name_on_disk(path, name));
    g_hash_table_insert(known, pool_copy(path, strlen(path)),
                        pool_copy(spelling, strlen(spelling)));
    return spelling;
}

/* A virus scanner or an indexer soon lets go of a file. */
int obstacle_to_replacing(const char *path) {
    enum { TRIES = 20, PAUSE_MS = 50 };
    for (int i = 0; i < TRIES; i++) {
        HANDLE file = open_existing(path, GENERIC_WRITE | DELETE, 0);
        if (file != INVALID_HANDLE_VALUE) {
            CloseHandle(file);
            return 0;
        }
        if (GetLastError() != ERROR_SHARING_VIOLATION)
            return GetLastError() == ERROR_ACCESS_DENIED ? EACCES : 0;
        Sleep(PAUSE_MS);
    }
    return EBUSY;
}

bool make_symbolic_link(const char *target, const char *link) {
    (void)target, (void)link;
    return false;
}

/* The first word of a line has rules of its own, so one is put in front. */
char **split_command_line(const char *line, GError **error) {
    int count = 0;
    wchar_t **wide_words =
        CommandLineToArgvW(wide(g_strdelimit(pool_printf("x %s", line), "\r\n", ' ')), &count);
    char **words = pool_alloc(sizeof *words * (size_t)(count + 1));
    for (int i = 1; i < count; i++)
        words[i - 1] = pool_take(g_utf16_to_utf8(wide_words[i], -1, NULL, NULL, error));
    LocalFree(wide_words);
    return words;
}

/* Windows ends each process of a job object when its last handle, ours, is closed. */
void adopt_descendants(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE object = CreateJobObjectW(NULL, NULL);
    if (SetInformationJobObject(object, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(object, GetCurrentProcess());
}

const GSpawnChildSetupFunc isolate_child = NULL;

void end_process(GPid process) {
    TerminateProcess(process, EXIT_FAILURE);
    WaitForSingleObject(process, INFINITE);
}

#endif

volatile sig_atomic_t stop_signal;

/* Windows forgets a handler each time that it calls it. */
static void note_signal(int number) {
    stop_signal = number;
    signal(number, note_signal);
}

void signals_hold(bool held) {
    static void (*before[G_N_ELEMENTS(stop_signals)])(int);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        before[i] = signal(stop_signals[i], held ? note_signal : before[i]);
        if (held && before[i] == SIG_IGN && stop_signals[i] != SIGINT) /* as under nohup */
            signal(stop_signals[i], SIG_IGN);
    }
    if (!held && stop_signal) {
        signal(stop_signal, SIG_DFL);
        raise(stop_signal);
    }
}
