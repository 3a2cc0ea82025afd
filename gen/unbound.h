/* The notes on what gets no stub, or one with limits. */
#ifndef UNBOUND_H
#define UNBOUND_H

#include "model.h"

void report_unbound(const Model *model);

#endif
