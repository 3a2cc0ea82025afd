/* What every stage of the generator uses. */
#pragma once

#include "base/files.h"
#include "base/messages.h"
#include "base/pool.h"
#include "base/text.h"
