/* Windows: LoadLibraryExW, and paths of any length. Plain LoadLibrary is never
 * used, since it looks in the working folder and obeys the host program's restrictions. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef _WIN32

enum { CUDA_DYN_LONGEST_PATH = 32768 };

static const char cuda_dyn_in_this_module = 0;

CUDA_DYN_PRIVATE struct cuda_dyn_errno cuda_dyn_os_save_errno(void) {
    struct cuda_dyn_errno saved;
    saved.system = GetLastError();
    saved.libc = errno;
    return saved;
}

CUDA_DYN_PRIVATE void cuda_dyn_os_restore_errno(struct cuda_dyn_errno saved) {
    errno = saved.libc;
    SetLastError(saved.system);
}

static wchar_t *cuda_dyn_wide_buffer(void) {
    return (wchar_t *)cuda_dyn_allocate((CUDA_DYN_LONGEST_PATH + 8) * sizeof(wchar_t));
}

static wchar_t *cuda_dyn_widen(const char *text) {
    wchar_t *wide = cuda_dyn_wide_buffer();
    if (wide && !MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide,
                                     CUDA_DYN_LONGEST_PATH)) {
        free(wide);
        return NULL;
    }
    return wide;
}

static char *cuda_dyn_narrow(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = size > 0 ? (char *)cuda_dyn_allocate((size_t)size) : NULL;
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* Takes the buffer that a system call filled with `length` characters. */
static char *cuda_dyn_take(wchar_t *buffer, DWORD length) {
    char *text = length > 0 && length < CUDA_DYN_LONGEST_PATH ? cuda_dyn_narrow(buffer) : NULL;
    free(buffer);
    return text;
}

/* Drops the prefix of a long path, so that each path has one spelling. */
static char *cuda_dyn_take_path(wchar_t *buffer, DWORD length) {
    char *path = cuda_dyn_take(buffer, length);
    if (!path || strncmp(path, "\\\\?\\", 4) != 0)
        return path;
    int share = strncmp(path + 4, "UNC\\", 4) == 0;
    char *plain = cuda_dyn_join(share ? "\\" : "", "", path + (share ? 7 : 4));
    free(path);
    return plain;
}

/* An absolute path as the system takes it, however long. */
static wchar_t *cuda_dyn_native(const char *path) {
    wchar_t *wide = cuda_dyn_widen(path), *full = cuda_dyn_wide_buffer();
    DWORD length = wide && full ? GetFullPathNameW(wide, CUDA_DYN_LONGEST_PATH, full, NULL) : 0;
    free(wide);
    if (length == 0 || length >= CUDA_DYN_LONGEST_PATH) {
        free(full);
        SetLastError(ERROR_INVALID_NAME);
        return NULL;
    }
    if (length >= MAX_PATH - 12 && wcsncmp(full, L"\\\\?\\", 4) != 0) {
        size_t share = full[0] == L'\\';
        const wchar_t *prefix = share ? L"\\\\?\\UNC" : L"\\\\?\\";
        memmove(full + wcslen(prefix), full + share, (length + 1 - share) * sizeof(wchar_t));
        memcpy(full, prefix, wcslen(prefix) * sizeof(wchar_t));
    }
    return full;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_os_unavailable(void) {
    return NULL;
}

/* Counts a shortage if the last error tells of one. Returns that error. */
static DWORD cuda_dyn_failure_code(void) {
    DWORD code = GetLastError();
    if (code == ERROR_NOT_ENOUGH_MEMORY || code == ERROR_OUTOFMEMORY ||
        code == ERROR_TOO_MANY_OPEN_FILES || code == ERROR_NO_SYSTEM_RESOURCES ||
        code == ERROR_COMMITMENT_LIMIT)
        cuda_dyn_count_shortage();
    return code;
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_getenv(const char *name) {
    wchar_t *wide = cuda_dyn_widen(name), *value = cuda_dyn_wide_buffer();
    DWORD length = wide && value ? GetEnvironmentVariableW(wide, value, CUDA_DYN_LONGEST_PATH) : 0;
    free(wide);
    if (length >= CUDA_DYN_LONGEST_PATH) { /* set, so an override must not fall back */
        free(value);
        return cuda_dyn_duplicate("(too long)");
    }
    char *text = cuda_dyn_take(value, length), *kept = text;
    /* Quotes are cmd's way to protect spaces; no path holds one. */
    for (const char *at = text; at; at = *at ? at + 1 : NULL)
        if (*at != '"')
            *kept++ = *at;
    return text;
}

/* "C:name" and "\name" depend on the working folder. */
CUDA_DYN_PRIVATE int cuda_dyn_os_is_absolute(const char *path) {
    return strspn(path, CUDA_DYN_SLASHES) >= 2 ||
           (path[0] && path[1] == ':' && strspn(path + 2, CUDA_DYN_SLASHES) > 0);
}

/* Returns NULL on failure. Frees `native`. */
static HANDLE cuda_dyn_open_file(wchar_t *native, DWORD access) {
    if (!native)
        return NULL;
    HANDLE file =
        CreateFileW(native, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    OPEN_EXISTING, access ? 0 : FILE_FLAG_BACKUP_SEMANTICS, NULL);
    DWORD code = file == INVALID_HANDLE_VALUE ? cuda_dyn_failure_code() : 0;
    free(native);
    SetLastError(code);
    return code ? NULL : file;
}

/* Closes `file`. */
static char *cuda_dyn_final_path(HANDLE file) {
    wchar_t *path = cuda_dyn_wide_buffer();
    DWORD length = path ? GetFinalPathNameByHandleW(file, path, CUDA_DYN_LONGEST_PATH, 0) : 0;
    CloseHandle(file);
    return cuda_dyn_take_path(path, length);
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_real_path(const char *path) {
    HANDLE file = cuda_dyn_open_file(cuda_dyn_native(path), 0);
    char *real = file ? cuda_dyn_final_path(file) : NULL;
    return file && !real ? cuda_dyn_duplicate(path) : real; /* some volumes have no final names */
}

CUDA_DYN_PRIVATE const char *cuda_dyn_os_map(const char *path, struct cuda_dyn_file *file) {
    LARGE_INTEGER size;
    memset(file, 0, sizeof *file);
    HANDLE handle = cuda_dyn_open_file(cuda_dyn_native(path), GENERIC_READ);
    if (!handle)
        return strerror(GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT);
    HANDLE mapping = GetFileSizeEx(handle, &size)
                         ? CreateFileMappingW(handle, NULL, PAGE_READONLY, 0, 0, NULL)
                         : NULL;
    file->bytes = mapping ? (const char *)MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    if (file->bytes)
        file->size = (size_t)size.QuadPart;
    else
        cuda_dyn_failure_code();
    if (mapping)
        CloseHandle(mapping);
    CloseHandle(handle);
    return file->bytes ? NULL : "the file is empty, or cannot be read";
}

CUDA_DYN_PRIVATE void cuda_dyn_os_unmap(const struct cuda_dyn_file *file) {
    if (file->bytes)
        UnmapViewOfFile(file->bytes);
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_path_of(void *handle) {
    wchar_t *path = cuda_dyn_wide_buffer();
    return cuda_dyn_take_path(
        path, path ? GetModuleFileNameW((HMODULE)handle, path, CUDA_DYN_LONGEST_PATH) : 0);
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_module(cuda_dyn_base base) {
    HMODULE module = GetModuleHandleW(NULL);
    if (base == CUDA_DYN_FROM_MODULE)
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                               GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           CUDA_DYN_AS(LPCWSTR, &cuda_dyn_in_this_module), &module);
    return module;
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_own_path(cuda_dyn_base base) {
    return cuda_dyn_os_path_of(cuda_dyn_os_module(base));
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_next_match(const char *folder, const char *pattern,
                                              const char *below) {
    char *best = NULL, *all = cuda_dyn_join(folder, "\\", "*");
    wchar_t *native = all ? cuda_dyn_native(all) : NULL;
    WIN32_FIND_DATAW item;
    HANDLE listing = native ? FindFirstFileW(native, &item) : INVALID_HANDLE_VALUE;
    if (listing == INVALID_HANDLE_VALUE)
        cuda_dyn_failure_code();
    free(native);
    free(all);
    if (listing == INVALID_HANDLE_VALUE)
        return NULL;
    do {
        char *name = cuda_dyn_narrow(item.cFileName);
        if (name)
            cuda_dyn_rank(&best, name, pattern, below);
        free(name);
    } while (FindNextFileW(listing, &item));
    FindClose(listing);
    return best;
}

static char *cuda_dyn_system_reason(DWORD code) {
    wchar_t *buffer = cuda_dyn_wide_buffer();
    char *reason = cuda_dyn_take(buffer, buffer ? FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM |
                                                                     FORMAT_MESSAGE_IGNORE_INSERTS |
                                                                     FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                                                 NULL, code, 0, buffer, 1024, NULL)
                                                : 0);
    cuda_dyn_append(&reason, "(error %lu)", code);
    return reason;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_open(const char *path, int lazily, char **why) {
    (void)lazily;
    wchar_t *native = cuda_dyn_native(path);
    DWORD code = GetLastError(), mode = 0;
    HMODULE module = NULL;
    if (native) {
        SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); /* no dialog for a broken file */
        module = LoadLibraryExW(
            native, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
        code = module ? 0 : cuda_dyn_failure_code();
        SetThreadErrorMode(mode, NULL);
    }
    free(native);
    if (!module)
        *why = cuda_dyn_system_reason(code);
    return module;
}

CUDA_DYN_PRIVATE void cuda_dyn_os_close(void *handle) {
    FreeLibrary((HMODULE)handle);
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_symbol(void *handle, const char *symbol) {
    FARPROC address = GetProcAddress((HMODULE)handle, symbol);
    return CUDA_DYN_AS(void *, address);
}

/* DLLs have no versions of symbols. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_scope_symbol(void *scope, const char *symbol) {
    char *plain = strchr(symbol, '@') ? cuda_dyn_copy(symbol, strcspn(symbol, "@")) : NULL;
    void *address = cuda_dyn_os_symbol(scope, plain ? plain : symbol);
    free(plain);
    return address;
}

/* Others may be loading more meanwhile. */
CUDA_DYN_PRIVATE HMODULE *cuda_dyn_os_modules(void) {
    for (DWORD room = 1024 * sizeof(HMODULE);; room *= 2) {
        DWORD needed = 0;
        HMODULE *modules = (HMODULE *)cuda_dyn_allocate(room + sizeof(HMODULE));
        if (!modules || !K32EnumProcessModules(GetCurrentProcess(), modules, room, &needed) ||
            needed <= room)
            return modules;
        free(modules);
    }
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_nth_resident(cuda_dyn_name_test test, const char *key, int nth) {
    HMODULE *modules = cuda_dyn_os_modules();
    char *path = NULL;
    for (const HMODULE *module = modules; module && *module && nth >= 0; module++) {
        wchar_t wide[MAX_PATH];
        char *name = K32GetModuleBaseNameW(GetCurrentProcess(), *module, wide, MAX_PATH)
                         ? cuda_dyn_narrow(wide)
                         : NULL;
        if (name && test(key, name) && nth-- == 0)
            path = cuda_dyn_os_path_of(*module);
        free(name);
    }
    free(modules);
    return path;
}

CUDA_DYN_PRIVATE int cuda_dyn_os_is_public(const char *folder) {
    return cuda_dyn_matches("?:", folder) || cuda_dyn_matches("?:/ProgramData", folder) ||
           cuda_dyn_matches("?:/Users/Public", folder) ||
           cuda_dyn_matches("?:/Windows/Temp", folder);
}

CUDA_DYN_UNCHECKED CUDA_DYN_PRIVATE char *cuda_dyn_os_python(void) {
    char *path = cuda_dyn_os_resident("python3*.dll"), *why = NULL;
    void *python = path ? cuda_dyn_os_open(path, 1, &why) : NULL;
    void *ask = python ? cuda_dyn_os_symbol(python, "Py_GetProgramFullPath") : NULL;
    const wchar_t *wide = ask ? CUDA_DYN_AS(const wchar_t *(*)(void), ask)() : NULL;
    char *program = wide ? cuda_dyn_narrow(wide) : NULL;
    if (python)
        cuda_dyn_os_close(python);
    free(why);
    free(path);
    return program;
}

/* The file that LoadLibrary would take. Mapping it as data runs none of it, and gives its path in
 * the kernel's spelling, which GLOBALROOT opens. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_would_open(void *opener, const char *name) {
    static const wchar_t root[] = L"\\\\?\\GLOBALROOT";
    wchar_t *buffer = cuda_dyn_widen(name);
    HMODULE data = buffer ? LoadLibraryExW(buffer, NULL, LOAD_LIBRARY_AS_DATAFILE) : NULL;
    (void)opener; /* a DLL's own folder plays no part in what it opens */
    if (!data) {
        cuda_dyn_failure_code();
        free(buffer);
        return NULL;
    }
    wchar_t *mapped = (wchar_t *)memcpy(buffer, root, sizeof root) + wcslen(root);
    K32GetMappedFileNameW(GetCurrentProcess(), data, mapped, CUDA_DYN_LONGEST_PATH - sizeof root);
    FreeLibrary(data);
    if (wcsncmp(mapped, L"\\?\?\\", 4) == 0) /* as Wine spells it */
        memmove(buffer + 4, mapped + 4, (wcslen(mapped) - 3) * sizeof(wchar_t));
    HANDLE file = cuda_dyn_open_file(buffer, 0);
    return file ? cuda_dyn_final_path(file) : NULL;
}

/* No documented call lists them. ntdll has had these two since Windows 8, and Wine has them. */
CUDA_DYN_UNCHECKED
CUDA_DYN_PRIVATE char *cuda_dyn_os_added_folders(void) {
    void *ntdll = GetModuleHandleW(L"ntdll.dll");
    void *get = cuda_dyn_os_symbol(ntdll, "LdrGetDllPath");
    void *release = cuda_dyn_os_symbol(ntdll, "RtlReleasePath");
    wchar_t *list = NULL, *unused = NULL;
    if (!get || !release ||
        CUDA_DYN_AS(LONG(WINAPI *)(LPCWSTR, ULONG, wchar_t **, wchar_t **),
                    get)(L"any.dll", LOAD_LIBRARY_SEARCH_USER_DIRS, &list, &unused) != 0)
        return NULL;
    char *folders = cuda_dyn_narrow(list);
    CUDA_DYN_AS(void(WINAPI *)(wchar_t *), release)(list);
    return folders;
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_system_folder(void) {
    wchar_t *system = cuda_dyn_wide_buffer();
    return cuda_dyn_take(system, system ? GetSystemDirectoryW(system, CUDA_DYN_LONGEST_PATH) : 0);
}

/* An API set is a name without a file. */
CUDA_DYN_PRIVATE int cuda_dyn_os_supplies(const char *name) {
    if (cuda_dyn_matches("api-ms-*", name) || cuda_dyn_matches("ext-ms-*", name))
        return 1;
    char *folder = cuda_dyn_os_system_folder();
    char *path = folder ? cuda_dyn_join(folder, "\\", name) : NULL;
    int supplied = path && cuda_dyn_exists(path);
    free(path);
    free(folder);
    return supplied;
}

#ifdef CUDA_DYN_TRACE

CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)(count.QuadPart / frequency.QuadPart * 1000000000 +
                      count.QuadPart % frequency.QuadPart * 1000000000 / frequency.QuadPart);
}

CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_thread(void) {
    return GetCurrentThreadId();
}

CUDA_DYN_PRIVATE FILE *cuda_dyn_os_create(const char *path) {
    wchar_t *native = cuda_dyn_native(path);
    FILE *stream = native ? _wfopen(native, L"wbN") : NULL;
    free(native);
    return stream;
}

#endif
#endif
