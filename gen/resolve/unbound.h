/* The notes on what gets no stub, or one with limits. */
#pragma once

#include "model/model.h"

void report_unbound(const Model *model);
