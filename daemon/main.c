#include "daemon/base/log.h"
#include "daemon/base/pipeline.h"
#include "daemon/commands/commands.h"
#include "daemon/work/worker.h"

#include <locale.h>

static const Command commands[] = {
    {"init", "DIR", "Make a hot folder", 1, 1, command_init},
    {"watch", "DIR", "Recolour pictures as they arrive", 1, 1, command_watch},
    {"run", "DIR | FILE...", "Do what is pending, and exit", 1, G_MAXINT, command_run},
    {"transfer", "SOURCE... EXAMPLE OUT", "Recolour a picture, or a series into a folder", 3,
     G_MAXINT, command_transfer},
    {"fit", "SOURCE... EXAMPLE LOOK", "Save a look as a .cube, an ICC profile or a Hald image", 3,
     G_MAXINT, command_fit},
    {"pending", "DIR", "List the work to do", 1, 1, command_pending},
    {"status", "DIR | SHOOT", "Say what is done, waiting and failed", 1, 1, command_status},
    {"check", "SIDECAR", "Print the job that a sidecar asks for, or what is wrong", 1, 1,
     command_check},
    {},
};

static int usage(FILE *stream, int status)
{
    fputs("Gives photographs the colours of an example.\n\n", stream);
    for (const Command *command = commands; command->name; command++)
        fprintf(stream, "  bhl %-8s %-22s %s\n", command->name, command->operands, command->help);
    fputs("\nFor options, see bhl COMMAND --help and man bhl.\n", stream);
    return status;
}

static int run(const Command *command, char **arguments)
{
    g_auto(GStrv) words = g_strdupv(arguments);
    g_autoptr(GError) error = NULL;
    const int status = command->run(command, &words, &error);

    if (error)
        g_warning("%s", error->message);
    if (!fflush(stdout) && !ferror(stdout))
        return status;
    g_warning("cannot write to standard output");
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";

    /* Only for the text of --help: numbers and messages are the same everywhere. */
    setlocale(LC_CTYPE, "");
    log_start();
    if (g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help"))
        return usage(stdout, EXIT_SUCCESS);
    if (g_str_equal(name, "--version"))
        return puts("bhl " BHL_VERSION) < 0;
    pipeline_start();
    if (g_str_equal(name, "worker") && argc == 3)
        return worker_main(argv[2]);
    for (const Command *command = commands; command->name; command++)
        if (g_str_equal(name, command->name))
            return run(command, argv + 1);
    if (*name)
        g_warning("there is no command \"%s\"", name);
    return usage(stderr, EXIT_USAGE);
}
