/* Puts off signals to stop, for work that must be finished or cleared away first. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* The signal that is waiting, or 0. */
extern volatile sig_atomic_t stop_signal;

/* Holds them, or lets them through again, which ends the program if one came. Does not nest. */
void signals_hold(bool held);
