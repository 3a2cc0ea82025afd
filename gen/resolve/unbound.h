/* The notes on what gets no stub, or one with limits. */
#ifndef RESOLVE_UNBOUND_H
#define RESOLVE_UNBOUND_H

#include "model/model.h"

void report_unbound(const Model *model);

#endif
