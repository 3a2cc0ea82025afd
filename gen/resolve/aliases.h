/* Binds the symbols that a library exports as other names of a function, and declares nowhere. */
#pragma once

#include "model/model.h"

void add_aliases(Model *model, Library *library);
