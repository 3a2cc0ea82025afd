#include "base/signals.h"

#include <glib.h>

volatile sig_atomic_t stop_signal;

static void note_signal(int number) {
    stop_signal = number;
}

void signals_hold(bool held) {
#ifdef G_OS_UNIX
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};
#else
    static const int numbers[] = {SIGINT, SIGTERM, SIGBREAK};
#endif
    static void (*before[G_N_ELEMENTS(numbers)])(int);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        before[i] = signal(numbers[i], held ? note_signal : before[i]);
        if (held && before[i] == SIG_IGN && numbers[i] != SIGINT) /* as under nohup */
            signal(numbers[i], SIG_IGN);
    }
    if (!held && stop_signal) {
        signal(stop_signal, SIG_DFL);
        raise(stop_signal);
    }
}
