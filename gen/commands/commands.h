/* The commands. `kernels` has a folder of its own. */
#pragma once

#include "base/command.h"

extern const Command run_command, check_command, generate_command, archives_command, link_command,
    diff_command, doctor_command;
