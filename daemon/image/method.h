/* The ways in which a job can get its colours, and the operation that each runs. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;      /* its value of the method key; NULL where other keys select it */
    const char *operation; /* libvips's nickname */
    const char *keys_of;   /* the operation whose arguments have an effect */
    const char *recorded;  /* the intent that records show, unless the operation chooses one */
    const char *phrase;    /* for messages, as in "has no effect with a saved look" */
    gboolean shared;       /* the frames of a series can share its fit */
    gboolean streams;      /* it can write the result while it reads the source */
} Method;

/* Ends with a row that has no operation. */
extern const Method methods[];

/* name is the value of the method key, or NULL. With neither a look nor an example, the method is
 * the one that only evens and trims. */
const Method *method_find(const char *name, gboolean has_look, gboolean has_example);
const Method *method_for(GVariant *options);
gboolean method_takes(const Method *method, const char *argument);

gboolean operation_takes(const char *operation, const char *argument);
