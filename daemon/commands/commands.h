/* The commands of bhl. Each takes the words from its own name on, and returns the exit status. */
#pragma once

#include "daemon/base/studio.h"

constexpr int EXIT_USAGE = 2;

typedef struct Command Command;
struct Command {
    const char *name, *operands, *help;
    int least, most; /* operands */
    int (*run)(const Command *command, GStrv *words, GError **error);
};

int command_init(const Command *command, GStrv *words, GError **error);
int command_watch(const Command *command, GStrv *words, GError **error);
int command_run(const Command *command, GStrv *words, GError **error);
int command_transfer(const Command *command, GStrv *words, GError **error);
int command_fit(const Command *command, GStrv *words, GError **error);
int command_pending(const Command *command, GStrv *words, GError **error);
int command_status(const Command *command, GStrv *words, GError **error);
int command_check(const Command *command, GStrv *words, GError **error);
