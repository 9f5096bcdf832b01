/* json-glib recurses for each bracket, so a planted file could overflow the stack. */
#pragma once

#include <glib.h>

/* Whether the text is safe to parse. */
static inline gboolean bhl_json_is_shallow(const char *text, gsize length)
{
    enum {
        MOST_DEPTH = 16 /* no file that we read needs more than 4 */
    };
    gboolean quoted = FALSE;
    int depth = 0;

    for (gsize i = 0; i < length && depth >= 0 && depth <= MOST_DEPTH; i++)
        if (!text[i] || (!quoted && strchr("'/#", text[i])))
            return FALSE; /* json-glib's own quotes and comments would hide brackets from us */
        else if (text[i] == '"')
            quoted = !quoted;
        else if (quoted)
            i += text[i] == '\\';
        else
            depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    return depth == 0;
}
