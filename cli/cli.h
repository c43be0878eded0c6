/* What the subcommands share: parsed arguments, and ways to fail. */
#ifndef SF_CLI_H
#define SF_CLI_H

#include <jansson.h>
#include <stdio.h>

#include "core/formats.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/judge/judge.h"

enum { STATUS_OK, STATUS_FAILURE, STATUS_ERROR, STATUS_UNSUPPORTED };

enum { CLI_LARGEST_SIZE = 1000000 }; /* for --size */

struct cli_option {
    const char *name;
    const char *value; /* its name in the help; NULL for a switch */
    const char *help;
};

struct cli_given {
    const char *name, *value;
};

struct cli {
    const struct cli_command *command;
    const char *program; /* as it was called, for showing commands */
    struct sf_arena *arena;
    struct sf_options options;
    sf_string_vec arguments; /* the words that are not options */
    sf_string_vec trailing;  /* the words after "--", for a command that takes a COMMAND */
    SF_VEC(struct cli_given) given;
    const char *subject_option, *subject_value; /* NULL when no SUBJECT was given */
};

struct cli_command {
    const char *name, *usage, *summary;
    const char *details; /* or NULL */
    const char *example;
    const struct cli_option *options; /* ends with a NULL name */
    bool takes_subject;               /* SUBJECT */
    bool starts_programs;             /* --timeout */
    bool takes_command;               /* -- COMMAND... */
    int (*run)(struct cli *cli);
};

extern const struct cli_command cli_check, cli_rules, cli_convert, cli_generate, cli_mutate, cli_run, cli_compare,
    cli_fuzz, cli_repro, cli_reduce, cli_report;

/* Prints the message and exits with STATUS_ERROR. */
_Noreturn void cli_fail(const char *format, ...) SF_PRINTF(1, 2);

/* The same, with a pointer to the command's help. */
_Noreturn void cli_usage_error(const struct cli *cli, const char *format, ...) SF_PRINTF(2, 3);

/* For functions that return an error message or NULL. */
void cli_must(const char *error);

/* Prints each on standard error, with `consequence` behind it. */
void cli_warn(const sf_string_vec *messages, const char *consequence);

void cli_parse(struct cli *cli, int count, char **words);
void cli_print_help(const struct cli_command *command);

/* The last value given, or NULL. A switch that was given has the value "". */
const char *cli_value(const struct cli *cli, const char *name);
const char *cli_required(const struct cli *cli, const char *name);
sf_string_vec cli_values(const struct cli *cli, const char *name);
uint64_t cli_number(const struct cli *cli, const char *name, uint64_t fallback, uint64_t least, uint64_t most);
double cli_seconds(const struct cli *cli, const char *name, double fallback);

/* --jobs, or the number of cores that we may use. */
unsigned cli_jobs(const struct cli *cli);

/* The only argument. */
const char *cli_only_argument(const struct cli *cli, const char *what);

/* Reads a program, valid or not. Exits when the file holds none; bad assembly syntax exits with STATUS_FAILURE. */
struct sf_input cli_read_program(const struct cli *cli, const char *path);
struct sf_input cli_parse_program(const struct cli *cli, const char *path, struct sf_bytes file);

/* The same, but GLSL is compiled first. */
struct sf_program cli_read_shader(const struct cli *cli, const char *path);

bool cli_has_program_extension(const char *path);

/* Opens the SUBJECT that was given, with --timeout. */
void cli_open_subject(const struct cli *cli, struct sf_subject *subject);

/* A trial of the program with the options and --passes that were given. */
struct sf_trial cli_trial(const struct cli *cli, struct sf_program program);

/* The features named by --without. */
sf_feature_set cli_features_off(const struct cli *cli, const struct sf_generator *generator);

/* On one line and cut short, since text from a program must not drive the terminal or flood it. */
void cli_print_safely(FILE *stream, const char *text);

void cli_print_report(FILE *stream, const char *path, const struct sf_report *report);

/* Prints one line, and releases the object. */
void cli_print_json(json_t *object);

#endif
