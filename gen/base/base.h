/* What every stage of the generator uses. Nothing in this folder knows of CUDA.
 *
 * A command is short-lived, and three habits follow from that. Memory comes from one pool and is
 * never freed singly (pool.h). An error prints and exits, so no function passes one on
 * (messages.h). And that is safe because files are written last, all at once (output.h), and child
 * processes are cleared away on the way out (jobs.h).
 *
 * The stages are the same on every system. A path has forward slashes from the moment that it comes
 * in (files.h), and whatever else differs is in system.h. */
#pragma once

#include "base/files.h"
#include "base/messages.h"
#include "base/pool.h"
#include "base/system.h"
#include "base/text.h"
