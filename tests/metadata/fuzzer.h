#pragma once

#include <stddef.h>
#include <stdint.h>

/* Takes data as a file of each format, and carries its metadata to outputs of each format. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* How many blocks that has found so far. */
extern unsigned fuzzer_blocks_found;
