/* A subject is a compiler under test. Given a trial, it runs the compiler and judges what came out. The campaign,
 * `repro` and `reduce` know compilers only through this. A subject belongs to one process: after a fork, open another.
 */
#ifndef SF_ORACLES_SUBJECT_H
#define SF_ORACLES_SUBJECT_H

#include "core/base/choices.h"
#include "core/base/dispatch.h"
#include "core/base/format.h"
#include "fuzzers/oracles/process.h"

enum sf_failure {
    SF_FAILURE_NONE,
    SF_FAILURE_CRASH,
    SF_FAILURE_HANG,
    SF_FAILURE_INVALID_OUTPUT,
    SF_FAILURE_WRONG_CODE,
    SF_FAILURE_DISAGREEMENT,
    SF_FAILURE_RULE,
    SF_FAILURE_COUNT
};

struct sf_trial {
    struct sf_program program;
    struct sf_options options;        /* with the GFX level and wave size, where the subject varies them */
    sf_string_vec passes;             /* for a subject that has passes */
    uint64_t input_seed;              /* the input sets are drawn from it, to fit the program */
    const struct sf_dispatch *inputs; /* when not NULL, the one input set to use instead */
};

/* Its strings and buffers are in the arena given to `judge`. */
struct sf_outcome {
    enum sf_failure failure;
    const char *error; /* the trial could not be run, so nothing is known */
    bool refused;      /* the compiler declined cleanly */
    bool compared;     /* a result or a verdict was compared with ours */

    /* The rest is for failures. */
    /* What stays the same while the case is reduced, with no ids or addresses that move: top stack frames, a rule id, a
     * message with its numbers removed. Empty when there is no such thing, as for wrong code. */
    const char *cause;
    const char *summary;    /* one line for people */
    const char *log;        /* what the compiler printed, or NULL */
    const char *commands;   /* shell lines that show it without shadefray, with {in} for the file; or NULL */
    struct sf_bytes output; /* the compiler's SPIR-V, if it made any */
    const struct sf_dispatch *inputs, *expected, *actual; /* for wrong code */
};

struct sf_subject;

struct sf_subject_kind {
    const char *name;   /* after --against, or the option itself for a custom command */
    const char *format; /* what it takes: "spirv" or "gpu" */
    bool is_driver;     /* Vulkan's rules hold, whatever the default target environment is */
    bool takes_invalid; /* it is a judge of validity, so invalid programs are worth giving it */
    bool compute_only;  /* only shaders that the interpreter can run are worth giving it */

    /* Finds the tool and sets `version`, `state` and `without`. Returns an error message, or NULL. */
    const char *(*open)(struct sf_subject *subject);
    void (*close)(struct sf_subject *subject); /* or NULL */

    /* Or NULL. In a campaign, draws the trial's passes, GFX level or wave size. It runs before the program is made. */
    void (*vary)(struct sf_subject *subject, struct sf_arena *arena, struct sf_choices *choices,
                 struct sf_trial *trial);

    /* Or NULL. For a file that a user brings: sets the `index`th variation worth trying, or returns false. It leaves
     * alone what the user chose. */
    bool (*survey)(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial);

    /* Or NULL. Whether a pass from a stored finding is safe to hand to the tool. */
    bool (*knows_pass)(const char *pass);

    /* Or NULL. May replace a failing trial, its program too, by a more direct one, and the outcome by that one's. */
    void (*isolate)(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial,
                    struct sf_outcome *outcome);

    /* `outcome` starts zeroed. Unless `takes_invalid`, the program is not one that our validator rejects. */
    void (*judge)(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                  struct sf_outcome *outcome);
};

struct sf_subject {
    const struct sf_subject_kind *kind;
    struct sf_arena *arena;     /* lasts as long as the subject */
    const char *option, *value; /* as the user gave them: "--against", "radv:10.3" */
    const char *argument;       /* after the colon, or a custom command; NULL when there is none */
    double timeout;             /* may change between trials */
    const char *folder;         /* for scratch files */
    const char *version;        /* of the tool or driver */
    sf_string_vec without;      /* names of generator features that it lacks */
    void *state;
};

/* Each has a row in subject.c. */
extern const struct sf_subject_kind sf_validator_subject, sf_optimizer_subject, sf_consumer_subject,
    sf_spirv_val_subject, sf_spirv_opt_subject, sf_spirv_cross_subject, sf_vulkan_subject, sf_radv_subject,
    sf_llvm_mc_subject;

#define SF_DEFAULT_TIMEOUT 10.0

/* `option` is --against, --validator, --optimizer or --consumer. Returns an error message, or NULL. */
const char *sf_subject_open(struct sf_subject *subject, struct sf_arena *arena, const char *option, const char *value,
                            double timeout);
void sf_subject_close(struct sf_subject *subject);

/* Brings in Vulkan's rules for a driver, unless the user chose an environment. */
void sf_subject_adjust_options(const struct sf_subject *subject, struct sf_options *options);

struct sf_outcome sf_subject_judge(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial);

/* Judges a file that a user brings, under each variation that they left open, and leaves the trial at the first one
 * that fails. A program of the wrong format, or an invalid one for a compiler, is an error. */
struct sf_outcome sf_subject_find_failure(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial);

bool sf_same_failure(const struct sf_outcome *first, const struct sf_outcome *second);

/* For wrong code: moves the trial to Vulkan's rules if it meets them and still fails, so that what is reduced from it
 * can be run on a driver. */
void sf_subject_keep_runnable(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial,
                              struct sf_outcome *outcome);

/* Drops the passes that the failure does not need, and updates the outcome. */
void sf_subject_reduce_passes(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial,
                              struct sf_outcome *outcome);

/* "wrong-code" */
const char *sf_failure_name(enum sf_failure failure);

#endif
