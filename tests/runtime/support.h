/* What the test programs and fake libraries need from each system. Include it first. */
#ifndef SUPPORT_H
#define SUPPORT_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define SAME(a, b) (strcmp(a, b) == 0)
#define FUNCTION(type, address) ((type)(uintptr_t)(address))

static inline void expect(int holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    exit(2);
}

#ifdef _WIN32

#include <windows.h>

#define EXPORTED __declspec(dllexport)

enum { LONGEST_PATH = 4096 };

static inline const wchar_t *widen(const char *text) {
    static wchar_t wide[LONGEST_PATH];
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, LONGEST_PATH);
    return wide;
}

static inline void *open_library(const char *name) {
    return LoadLibraryW(widen(name));
}

static inline void close_library(void *handle) {
    FreeLibrary((HMODULE)handle);
}

static inline void *resident_library(const char *name) {
    return GetModuleHandleW(widen(name));
}

static inline void *find_symbol(void *handle, const char *symbol) {
    return FUNCTION(void *, GetProcAddress((HMODULE)handle, symbol));
}

static inline const char *library_path(void *handle) {
    static wchar_t wide[LONGEST_PATH];
    static char path[LONGEST_PATH];
    GetModuleFileNameW((HMODULE)handle, wide, LONGEST_PATH);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, sizeof path, NULL, NULL);
    return path;
}

static inline const char *path_of_module_with(const void *address) {
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       FUNCTION(LPCWSTR, address), &module);
    return library_path(module);
}

static inline void set_errors(int code) {
    errno = code;
    SetLastError((DWORD)code);
}

static inline int errors_are(int code) {
    return GetLastError() == (DWORD)code && errno == code;
}

#else

#include <dlfcn.h>
#include <link.h>

#define EXPORTED __attribute__((visibility("default")))

static inline void *open_library(const char *name) {
    return dlopen(name, RTLD_NOW);
}

static inline void close_library(void *handle) {
    dlclose(handle);
}

static inline void *resident_library(const char *name) {
    return dlopen(name, RTLD_NOW | RTLD_NOLOAD);
}

static inline void *find_symbol(void *handle, const char *symbol) {
    return dlsym(handle, symbol);
}

static inline const char *library_path(void *handle) {
    struct link_map *map = NULL;
    return dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

static inline const char *path_of_module_with(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fname : "";
}

static inline void set_errors(int code) {
    errno = code;
}

static inline int errors_are(int code) {
    return errno == code;
}

#endif
#endif
