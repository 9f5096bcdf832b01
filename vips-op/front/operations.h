/* The name, help and arguments of every operation. */
#pragma once

#include "vips-op/front/argument.h"

constexpr int MAX_ARGUMENT_LISTS = 16;

typedef struct {
    const char *type_name;
    const char *nickname;
    const char *description;
    const Argument *arguments[MAX_ARGUMENT_LISTS]; /* in positional order, ended by NULL */
} OperationInfo;

/* Ended by a NULL type_name. */
G_GNUC_INTERNAL extern const OperationInfo operation_infos[];
