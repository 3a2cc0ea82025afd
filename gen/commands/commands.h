/* The commands. `kernels` has a folder of its own. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "base/command.h"

extern const Command generate_command, diff_command, doctor_command;

#endif
