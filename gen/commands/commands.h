/* The commands. Each is a short walk through the stages: it reads its options, has resolve/ make a
 * model, has emit/ print that, and writes the outputs last, so that an error leaves the old ones
 * alone. generation.h has the part that `generate` and `archives` share. `kernels` has a folder of
 * its own, and so have `run` and `link`, in gen/switch/. */
#pragma once

#include "base/command.h"

extern const Command run_command, check_command, generate_command, archives_command, link_command,
    diff_command, doctor_command;
