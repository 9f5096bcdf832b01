/* One job, from its claim to its record. */
#pragma once

#include "daemon/work/request.h"

/* Tells whether it rendered anything. A failure of the job is also put in its record. */
gboolean perform(const Studio *studio, const Request *request, GError **error);

/* Records the failure of a job whose worker could not. */
void perform_record_failure(const Studio *studio, const Job *job, const GError *error);
