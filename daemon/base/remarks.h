/* Remarks are what a user should know about an output that was delivered all the same: what it
 * could not hold, and what the decoders warned of. A process renders one job at a time, so any
 * code, on any thread, can add to the list of the job in hand. */
#pragma once

#include <glib.h>

/* One line, without a full stop. A repeated remark is kept once. */
void remark(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Returns the remarks since the last call, in order, as printable UTF-8. */
GStrv remarks_take(void);
