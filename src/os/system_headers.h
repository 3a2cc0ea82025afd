/* The system's headers that the loader needs. */
#pragma once

#include "os/platform.h"

#ifdef _WIN32
#undef PSAPI_VERSION
#define PSAPI_VERSION 2 /* in kernel32, so no further library is linked */
#include <psapi.h>
#include <wchar.h>
#define cuda_dyn_os_process() ((uintptr_t)GetCurrentProcessId())
#else
#include <poll.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>
#define cuda_dyn_os_process() ((uintptr_t)getpid())
#endif

#ifdef __linux__
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#if defined(__GLIBC__) && !defined(__USE_GNU)
#error "A header was included ahead of cuda_dyn.c, as a precompiled one is. Add -D_GNU_SOURCE."
#endif
#endif
