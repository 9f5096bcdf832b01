/* The keys of sidecars, which are also the options of bhl transfer and bhl fit. */
#pragma once

#include "daemon/base/fault.h"

typedef enum {
    KEY_NUMBER,
    KEY_WHOLE,
    KEY_CHOICE,
    KEY_SWITCH, /* yes or no; the key alone means yes */
    KEY_FILE,
    KEY_PROFILE,  /* a file, or the name of a profile that libvips has */
    KEY_PATTERNS, /* names with wildcards, divided by commas */
    KEY_TEMPLATE, /* a file's name, in which KEY_PLACEHOLDER stands for the source's */
} KeyType;

#define KEY_PLACEHOLDER "{name}"

/* Who reads the value. */
typedef enum {
    KEY_OF_OPERATION,
    KEY_OF_JOB,    /* it chooses the operation */
    KEY_OF_SHOOT,  /* it says which frames share a fit */
    KEY_OF_PLAN,   /* it says which files are jobs, and so is no part of any job's settings */
    KEY_OF_OUTPUT, /* it may stand in a section */
} KeyScope;

typedef enum {
    KEY_IS_SOURCE = 1 << 0,
    KEY_IS_FIT_FRAME = 1 << 1, /* its file need not exist once the shoot's look is stored */
    KEY_MASK = 1 << 2,         /* it may be a rectangle; a picture that it names is not a job */
    KEY_LOOK = 1 << 3,         /* it may name a .cube file or an ICC profile */
    KEY_TRIM = 1 << 4,
    KEY_SUFFICES = 1 << 5,   /* it makes a job without any other key */
    KEY_OPERAND = 1 << 6,    /* on the command line it is an operand, not an option */
    KEY_OF_FOLDERS = 1 << 7, /* it has a meaning only in a hot folder */
    KEY_BEARS_ON_INTENT = 1 << 8,
    KEY_SHAPES_LOOK = 1 << 9, /* a shoot's stored look is fitted again when it changes */
} KeyFlags;

typedef struct {
    const char *name, *help;
    KeyScope scope;
    KeyType type;
    double minimum, maximum;
    const char *const *choices;
    const char *const *units; /* words that may follow a number */
    const char *unset;        /* the word that takes back an inherited value, if there is one */
    KeyFlags flags;
} Key;

/* Ends with an entry that has no name. */
const Key *keys_all(void);
/* Takes the name as someone typed it. */
const Key *key_find(const char *name, GError **error);

/* Takes the name as it is in the table. */
gboolean key_has(const char *name, KeyFlags flag);

/* Whether the intent of that name, which may be NULL, needs a fit for each frame of a series. */
gboolean key_intent_is_by_frame(const char *intent);

/* The canonical form of a value as typed, so that 0,8 and 80% are one setting. */
char *key_parse(const Key *key, const char *typed, GError **error);
gboolean key_holds_rectangle(const Key *key, const char *value);
gboolean key_names_file(const Key *key, const char *value);
