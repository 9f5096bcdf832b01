/* The process that does jobs, so that a file which crashes a decoder takes nothing with it. */
#pragma once

/* Takes requests for the hot folder at root until the scheduler hangs up. */
int worker_main(const char *root);
