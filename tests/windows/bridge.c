/* NAME.exe stands in for a compiler for Windows, of which none is at hand. It has bridge.sh run the
 * tool of this machine. Wine can start such a program but not wait for it, so files carry the
 * answer back. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST = 32768 };

static FILE *open_answer(const wchar_t *self, const wchar_t *kind) {
    static wchar_t path[LONGEST];
    _snwprintf(path, LONGEST, L"%ls.%lu.%ls", self, GetCurrentProcessId(), kind);
    return _wfopen(path, L"rbD"); /* D removes it once it is closed */
}

static void pass_on(FILE *from, FILE *to) {
    _setmode(_fileno(to), _O_BINARY);
    for (int byte; (byte = getc(from)) != EOF;)
        putc(byte, to);
    fclose(from);
}

static const wchar_t *arguments(void) {
    const wchar_t *line = GetCommandLineW();
    return *line == L'"' ? wcschr(line + 1, L'"') + 1 : line + wcscspn(line, L" ");
}

int main(void) {
    static wchar_t self[LONGEST], script[LONGEST], line[LONGEST];
    GetModuleFileNameW(NULL, self, LONGEST);
    _snwprintf(script, LONGEST, L"%ls.sh", self);
    _snwprintf(line, LONGEST, L"\"%ls\" %lu %ls", script, GetCurrentProcessId(), arguments());
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    if (!CreateProcessW(script, line, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &process))
        return 99;
    FILE *status;
    while (!(status = open_answer(self, L"status")))
        Sleep(20);
    int code = getc(status) - '0';
    fclose(status);
    pass_on(open_answer(self, L"out"), stdout);
    pass_on(open_answer(self, L"err"), stderr);
    return code;
}
