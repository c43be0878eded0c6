/* What a format gives the reducer: a list of passes.
 *
 * A pass is one kind of edit. It reads the program, asks sf_take_site() at each place where the edit could be made,
 * makes those that it is granted, and writes the program out:
 *
 *     static struct sf_bytes remove_instructions(struct sf_edit *edit)
 *     {
 *         struct program *program = parse(edit->arena, edit->program);
 *
 *         for each instruction
 *             if (sf_take_site(edit, 0))
 *                 remove(instruction);
 *         return edit->taken ? print(edit->arena, program) : (struct sf_bytes){0};
 *     }
 *
 * The engine first runs it granting nothing, to count the sites. It then grants runs of neighbouring sites, from the
 * last towards the first: all of them, then halves, down to single sites. So a pass must meet the same sites in the
 * same order whatever it is granted: list them before editing where an edit could hide a later one.
 *
 * A pass takes any bytes, and offers no sites on what it cannot parse. Its result need not be valid, since the engine
 * checks it, but a slow test is called less when each edit also sweeps away what it leaves unused. */
#ifndef SF_REDUCERS_PASS_H
#define SF_REDUCERS_PASS_H

#include "core/base/format.h"
#include "core/base/map.h"

struct sf_edit {
    struct sf_arena *arena; /* for the result and all working memory; reset after each candidate */
    struct sf_bytes program;
    const struct sf_options *options;
    const struct sf_report *report; /* terse, on `program` */
    const void *argument;           /* the pass's own, so that one function can serve several rows */
    uint32_t taken;                 /* how many sites were granted so far */

    struct sf_sites *sites; /* the engine's */
};

/* Whether to make the edit at the next site. `key` is 0, or names the site in a way that survives other edits, such as
 * by a value's id: the engine then leaves a site that failed alone until nothing else helps, which saves many tests.
 * A pass gives keys to all of its sites or to none. */
bool sf_take_site(struct sf_edit *edit, uint64_t key);

enum sf_pass_flag {
    /* The sites are alternatives, which are only ever granted one at a time. */
    SF_PASS_ONE_AT_A_TIME = 1 << 0,
    /* The result may weigh more, as after inlining. Repeating the pass must run out of sites. */
    SF_PASS_MAY_GROW = 1 << 1,
    /* Site keys mean something else after this pass, as after renumbering. */
    SF_PASS_CHANGES_KEYS = 1 << 2
};

struct sf_pass {
    const char *name; /* for the progress line: "remove blocks" */
    struct sf_bytes (*run)(struct sf_edit *edit);
    /* Passes run in order, large steps first, and stages must ascend. A stage begins only when the earlier ones make no
     * more progress, so give passes with many unlikely sites, and renumbering, a later one. */
    unsigned stage;
    unsigned flags;
    const void *argument;
};

struct sf_reducer {
    const struct sf_pass *passes;
    uint32_t pass_count;

    /* A candidate must weigh less than the program, or as much and sort before it bytewise. When this is NULL, the
     * weight is the instruction count and then the size. */
    uint64_t (*weigh)(struct sf_arena *arena, struct sf_bytes program);

    /* Equal for programs that differ only in ways that a test is unlikely to see, such as in numbering. Once one has
     * failed, the others are not tested. May be NULL. */
    uint64_t (*fingerprint)(struct sf_arena *arena, struct sf_bytes program);

    /* The format's reader accepts text that no compiler would print, so deleting lines and words would spoil it. */
    bool without_text_passes;
};

extern const struct sf_reducer sf_spirv_reducer, sf_ir_reducer, sf_nir_reducer, sf_gpu_reducer;

/* Deletes lines and words. The engine adds these passes after those of every format whose bytes are text. */
extern const struct sf_reducer sf_text_reducer;

/* One with no passes when the format has none. */
const struct sf_reducer *sf_reducer_for(const struct sf_format *format);

#endif
