/* The system's headers that the loader needs. */
#pragma once

#include "os/platform.h"

#ifdef _WIN32
#undef PSAPI_VERSION
#define PSAPI_VERSION 2 /* in kernel32, so no further library is linked */
#include <psapi.h>
#include <wchar.h>
#elif defined(__linux__) || defined(CUDA_DYN_TRACE)
#include <fcntl.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>
#endif

#ifdef __linux__
#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#ifdef CUDA_DYN_TRACE
#include <sys/syscall.h>
#endif
#if defined(__GLIBC__) && !defined(__USE_GNU)
#error "A header was included ahead of cuda_dyn.c, as a precompiled one is. Add -D_GNU_SOURCE."
#endif
#endif
