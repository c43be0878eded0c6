#include "fuzzers/campaign/corpus.h"

#include "fuzzers/registry.h"
#include "fuzzers/system/files.h"

static const char *add_file(struct sf_arena *arena, sf_corpus *corpus, const char *path, bool named,
                            const struct sf_options *options)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_report report = {.arena = &scratch};
    struct sf_bytes file;
    struct sf_input input;
    const char *error = sf_read_file(&scratch, path, &file);

    if (!error && sf_input_read(file, options, &input, &report)) {
        sf_input_check(&input, options, &report);
        if (!report.error) {
            input.program.bytes = sf_copy_bytes(arena, input.program.bytes);
            sf_vec_push(arena, corpus,
                        (struct sf_seed){path, input.program, sf_report_verdict(&report), input.is_text});
        }
    } else if (!error && !report.error) {
        report.error = sf_printf(&scratch, "%s: %s", report.diagnostics.data->where, report.diagnostics.data->message);
    }
    if (report.error && (named || !report.is_foreign))
        error = sf_printf(&scratch, "%s: %s", path, report.error);
    error = error ? sf_copy_string(arena, error) : NULL;
    sf_arena_reset(&scratch);
    return error;
}

const char *sf_corpus_add(struct sf_arena *arena, sf_corpus *corpus, const char *path, const struct sf_options *options)
{
    sf_string_vec paths = {0};
    const char *error = sf_list_files(arena, path, &paths);

    for (uint32_t i = 0; i < paths.count && !error; i++)
        error = add_file(arena, corpus, paths.data[i], paths.data[i] == path, options);
    return error;
}

void sf_corpus_filter(sf_corpus *corpus, const struct sf_format *format, bool valid_only)
{
    uint32_t kept = 0;

    sf_vec_for (seed, corpus)
        if ((!format || seed->program.format == format) && !(valid_only && seed->verdict == SF_INVALID))
            corpus->data[kept++] = *seed;
    corpus->count = kept;
}

struct sf_bytes sf_corpus_mutant(struct sf_arena *arena, struct sf_choices *choices, const sf_corpus *corpus,
                                 const struct sf_seed *seed, const struct sf_options *options, bool keep_valid)
{
    const struct sf_seed *donor = &corpus->data[sf_choose(choices, corpus->count)];

    if (donor->program.format != seed->program.format)
        donor = seed;
    return sf_mutant_of(arena, choices, seed->program, seed->verdict, donor->program.bytes, options, keep_valid);
}
