/* Lets clang-cl take the branches for MSVC with MinGW's system headers, which need __GNUC__. */
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define PSAPI_VERSION 2
#include <psapi.h>

#undef __GNUC__
#undef __forceinline
