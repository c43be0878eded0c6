/* A subject is a compiler under test. It only compiles: the judge picks the checks from the artefacts that come back.
 * Nothing outside a subject's own file and the table in presets.c knows its name. docs/add-a-subject.md has an example.
 *
 * A subject belongs to one process: after a fork, open another. */
#ifndef SF_SUBJECTS_SUBJECT_H
#define SF_SUBJECTS_SUBJECT_H

#include "core/base/choices.h"
#include "core/base/format.h"
#include "fuzzers/execute/executor.h"
#include "fuzzers/system/fork_servers.h"

#define SF_DRIVER_ENVIRONMENT "vulkan1.3"

struct sf_trial {
    struct sf_program program;
    struct sf_options options;          /* with the GFX level and wave size, where the subject varies them */
    sf_string_vec knobs;                /* passes, a back end, or any other list that blame can shorten */
    sf_string_vec without;              /* generator features that the knobs cannot take; only `vary` sets it */
    const char *chip;                   /* that a driver with no GPU stands for; NULL leaves it to the subject */
    const char *switches;               /* that turn parts of the compiler off, for blame alone; or NULL */
    struct sf_bytes partner;            /* for a driver, the other of a vertex and a fragment shader; or empty */
    const struct sf_launch *settings;   /* the specializations that the user chose; or NULL */
    uint64_t input_seed;                /* launches are drawn from it, to fit the program */
    const struct sf_launch *inputs;     /* when not NULL, the one launch to use instead */
    bool is_thorough;                   /* a user waits for this one answer, so many more launches are worth trying */
    struct sf_source_runs *source_runs; /* of this very program, where other trials share it; or NULL */
};

/* One instruction that an assembler was asked about, and what each side makes of it. */
struct sf_ruling {
    const char *text, *family;
    const char *command; /* a shell line that reads the text from standard input */
    uint32_t line;
    const struct sf_rule *rule; /* the first that it breaks, or NULL */
    const char *complaint;      /* the assembler's, or NULL */
};

/* What one stage of a chain wrote for the next. */
struct sf_source_text {
    const char *name; /* of its file in `commands` */
    struct sf_bytes bytes;
    const char *title; /* in a report, when it is not that; or NULL */
};

typedef SF_VEC(struct sf_source_text) sf_source_text_vec;

/* Its strings and bytes are in the arena given to `compile`. */
struct sf_compilation {
    const char *tool;    /* its name in a sentence */
    const char *setting; /* what else a reader must know of this run, such as "GFX11, wave32"; or NULL */
    struct sf_attempt attempt;
    /* Shell lines that repeat it without shadefray, or NULL. {in} stands for a quoted file name, which may hold a line
     * break, so it must not be in a comment. */
    const char *commands;
    const char *commands_to_run; /* those that show a wrong result, where they differ; or NULL */

    /* What the compiler's own checks, or its next stage, found in its work, whether or not it went on; or NULL. */
    struct {
        const char *cause, *summary, *released_cause;
    } confession;

    /* The artefacts. Any number of them may be set. */
    struct sf_program module;        /* owes the input's meaning; with a format and no bytes, it was not written */
    bool changes_meaning;            /* on purpose, so `module` owes only validity */
    SF_VEC(struct sf_program) dumps; /* of the compiler's own IRs, each of which owes that IR's rules */
    struct sf_executor executor;     /* runs what was compiled, where `run` is set */
    bool is_compiled;                /* already, and not only once the executor runs */
    const char *not_run;             /* why results that the user asked for cannot be had; `module` is not run */
    bool is_verdict;                 /* the attempt is done for a valid program, and refused for any other */
    SF_VEC(struct sf_ruling) rulings;

    /* For a chain, whose `tool` is the stage that ran last. */
    sf_source_text_vec texts;
    struct sf_bytes translated; /* the part of the input whose meaning `module` owes; empty for all of it */
};

/* What the validator that comes with a subject makes of a module. */
struct sf_opinion {
    enum { SF_OPINION_NONE, SF_OPINION_VALID, SF_OPINION_INVALID } verdict;
    bool is_outdated;             /* it is older than the one that our rules were last held against */
    struct sf_compilation asking; /* for its message, log and commands, with {in} for the module */
};

/* Another way to compile a trial. */
struct sf_alternative {
    const char *label;
    const char *against; /* the preset to open for it */
    bool is_same_tool;   /* so --tool holds for it too */
    struct sf_trial trial;
};

typedef SF_VEC(struct sf_alternative) sf_alternative_vec;

struct sf_subject;

/* Any function but `open` and `compile` may be NULL. */
struct sf_subject_kind {
    const char *name;       /* after --against, or the option itself for a custom command */
    const char *format;     /* what it takes: "spirv" or "gpu" */
    const char *usual_knob; /* what most of its users run, such as "-O"; NULL where any knob is as usual as another */
    bool is_driver;         /* Vulkan's rules hold, whatever the default target environment is */
    bool takes_invalid;     /* it is a judge of validity, so invalid programs are worth giving it */

    /* Finds the tool and sets `version`, `state` and `without`. Returns an error message, or NULL. */
    const char *(*open)(struct sf_subject *subject);
    void (*close)(struct sf_subject *subject);

    /* `compilation` starts zeroed. Unless `takes_invalid`, the program is not one that our validator rejects. */
    void (*compile)(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation);

    /* In a campaign, draws the trial's knobs, GFX level or wave size. It runs before the program is made. */
    void (*vary)(struct sf_subject *subject, struct sf_arena *arena, struct sf_choices *choices,
                 struct sf_trial *trial);

    /* Once the program is made, suits the knobs that `vary` drew to it. */
    void (*fit)(struct sf_arena *arena, struct sf_choices *choices, struct sf_bytes program, sf_string_vec *knobs);

    /* For a file that a user brings: sets the `index`th variation worth trying, or returns false. It leaves alone what
     * the user chose. */
    bool (*survey)(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial);

    /* For wrong code on the trial's inputs: appends the other ways whose results tell where the fault lies. */
    void (*list_alternatives)(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                              sf_alternative_vec *alternatives);

    /* Whether a knob from a stored finding is safe to hand to the tool. */
    bool (*knows_knob)(const char *knob);

    /* Set where the knobs are passes, each of which takes the module that the last one wrote. Appends the single passes
     * that one stands for. The user may then give --passes, and blame bisects them. */
    void (*expand_pass)(const struct sf_subject *subject, struct sf_arena *arena, const char *pass,
                        sf_string_vec *passes);

    /* `specialized` asks about the module with its specialization constants at their defaults. */
    struct sf_opinion (*validate)(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *module,
                                  bool specialized);
};

struct sf_subject {
    const struct sf_subject_kind *kind;
    struct sf_arena *arena;     /* lasts as long as the subject */
    const char *option, *value; /* as the user gave them: "--against", "radv:10.3" */
    const char *argument;       /* after the colon, or a custom command; NULL when there is none */
    const char *tool;           /* --tool: a preset's program or a driver's ICD file; NULL for the installed one */
    double timeout;             /* may change between trials */
    const char *folder;         /* for scratch files */
    const char *compiler;    /* tells its findings from another's, but not one build from the next; `open` may set it */
    const char *version;     /* of the tool or driver */
    bool builds_pipelines;   /* it is a Vulkan driver, so its findings get programs that run it */
    sf_string_vec without;   /* names of generator features that it lacks */
    bool writes_source;      /* so variables must not have names that a language reserves */
    const char *translators; /* for a chain, who may have changed the meaning: "a or b" */
    bool runs_plainly;       /* set while a failure is confirmed: no shortcut, only the commands that it shows */
    bool input_is_valid;     /* set while our validator has passed the whole trial, so the tool's need not run */
    struct sf_fork_servers fork_servers;
    void *state;
};

/* `option` is --against, --validator, --optimizer or --consumer. Returns an error message, or NULL. */
const char *sf_subject_open(struct sf_subject *subject, struct sf_arena *arena, const char *option, const char *value,
                            double timeout);
/* The same for another build of a preset. `tool` may be NULL. */
const char *sf_subject_open_build(struct sf_subject *subject, struct sf_arena *arena, const char *option,
                                  const char *value, const char *tool, double timeout);
void sf_subject_close(struct sf_subject *subject);

/* The preset that drivers may run inside themselves, and inherit defects from. */
const struct sf_subject_kind *sf_embedded_subject(void);

/* Brings in Vulkan's rules for a driver, unless the user chose an environment. */
void sf_subject_adjust_options(const struct sf_subject *subject, struct sf_options *options);

#endif
