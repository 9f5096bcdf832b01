#include "daemon/base/remarks.h"

#include "daemon/base/text.h"

/* A damaged file can draw a different warning for each of its rows. */
constexpr int MOST_REMARKS = 12;

static GMutex lock;
static char *remarks[MOST_REMARKS + 1];

void remark(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(g_strstrip(raw));

    g_mutex_lock(&lock);
    const guint count = g_strv_length(remarks);
    if (count < MOST_REMARKS && !g_strv_contains((const char *const *)remarks, text))
        remarks[count] = g_steal_pointer(&text);
    g_mutex_unlock(&lock);
}

GStrv remarks_take(void)
{
    g_mutex_lock(&lock);
    GStrv taken = g_memdup2(remarks, sizeof remarks);
    memset(remarks, 0, sizeof remarks);
    g_mutex_unlock(&lock);
    return taken;
}
