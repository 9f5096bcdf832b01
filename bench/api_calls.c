/* Usage: api_calls TITLE ROUNDS SOURCE [NAME OPERATION OUT ARGUMENTS]...
 * Times operations in a running program, by turns with a JPEG copy, as rows of speed.py's table.
 * ARGUMENTS has a NAME=VALUE on each line. */
#include "bench/clock.h"
#include "vips-op/bhl.h"
#include "vips-op/common/libvips.h"

constexpr int MOST_ROUNDS = 101;

typedef struct {
    const char *name, *operation, *out, *arguments;
    double wall[MOST_ROUNDS], cpu[MOST_ROUNDS];
} Call;

static VipsImage *run_operation(const Call *call, VipsImage *source)
{
    g_autoptr(VipsOperation) operation = vips_operation_new(call->operation);
    g_auto(GStrv) lines = g_strsplit(call->arguments, "\n", 0);
    VipsImage *out = NULL;

    if (!operation)
        vips_error_exit(NULL);
    g_object_set(operation, "source", source, NULL);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) pair = g_strsplit(*line, "=", 2);
        if (vips_object_set_argument_from_string(VIPS_OBJECT(operation), pair[0], pair[1]))
            vips_error_exit(NULL);
    }
    if (vips_object_build(VIPS_OBJECT(operation)))
        vips_error_exit(NULL);
    g_object_get(operation, g_str_equal(call->operation, "bhl_fit") ? "look" : "out", &out, NULL);
    vips_object_unref_outputs(VIPS_OBJECT(operation));
    return out;
}

static void time_call(Call *call, const char *source_name, int round)
{
    const double wall = milliseconds(CLOCK_MONOTONIC), cpu = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    g_autoptr(VipsImage) source =
        vips_image_new_from_file(source_name, "access", VIPS_ACCESS_SEQUENTIAL, NULL);
    g_autoptr(VipsImage) out = source && call->operation ? run_operation(call, source) : NULL;

    if (!source || vips_image_write_to_file(out ? out : source, call->out, NULL))
        vips_error_exit(NULL);
    call->wall[round] = milliseconds(CLOCK_MONOTONIC) - wall;
    call->cpu[round] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu;
}

int main(int argc, char **argv)
{
    const int rounds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0, count = argc / 4;

    if (VIPS_INIT(argv[0]) || argc % 4 || rounds < 1 || rounds > MOST_ROUNDS)
        vips_error_exit("usage: api_calls TITLE ROUNDS SOURCE [NAME OPERATION OUT ARGUMENTS]...");
    vips_bhl_init();
    vips_cache_set_max(0);
    g_autofree Call *calls = g_new(Call, count);
    calls[0] = (Call){"floor", NULL, "out.jpg[Q=92]"};
    for (int i = 1; i < count; i++)
        calls[i] = (Call){argv[4 * i], argv[4 * i + 1], argv[4 * i + 2], argv[4 * i + 3]};

    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < count; i++)
            time_call(&calls[i], argv[3], round);
    for (int i = 0; i < count; i++) {
        const double wall = median(calls[i].wall, rounds), cpu = median(calls[i].cpu, rounds);
        g_autofree char *call =
            i ? g_strdup_printf("`vips_%s()`, ", calls[i].operation) : g_strdup("");
        printf("| %s | %s%s | %.0f | %.2f | %.2f | |\n", i ? "" : argv[1], call, calls[i].name,
               wall, wall / median(calls->wall, rounds), cpu / median(calls->cpu, rounds));
    }
    return 0;
}
