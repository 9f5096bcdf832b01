/* The command line, as far as the commands have it in common. */
#pragma once

#include "daemon/commands/commands.h"

typedef enum {
    POLICY_NONE,
    POLICY_FOR_PLANNING = 1 << 0, /* the options that decide how jobs stand */
    POLICY_FOR_WORKERS = 1 << 1,  /* their number and their limits */
    POLICY_FOR_UPKEEP = 1 << 2,   /* of a hot folder */
    POLICY_FOR_WORKING = POLICY_FOR_PLANNING | POLICY_FOR_WORKERS | POLICY_FOR_UPKEEP,
} PolicyUse;

/* Leaves in words the command's name and its operands. entries may be NULL. Returns the policy,
 * which lasts as long as the program, or NULL. */
const Policy *arguments_parse(const Command *command, GStrv *words, const GOptionEntry *entries,
                              PolicyUse use, GError **error);

/* Absolute and free of symbolic links, except that its last part may be one, or not exist. */
char *arguments_locate(const char *path, GError **error);
