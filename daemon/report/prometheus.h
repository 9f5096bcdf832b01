/* A summary in Prometheus's text format, for node_exporter's text file collector. */
#pragma once

#include "daemon/report/summary.h"

/* shoot is the folder under in/ that the summary is kept to, or "". */
char *prometheus_text(const Summary *summary, const char *shoot);
