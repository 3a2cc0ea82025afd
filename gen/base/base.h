/* What every stage of the generator uses. */
#ifndef BASE_BASE_H
#define BASE_BASE_H

#include "base/files.h"
#include "base/messages.h"
#include "base/pool.h"
#include "base/text.h"

#endif
