/* Runs a fuzz target on files, with no engine. It also writes the target's seeds and dictionary, which come from the
 * generators and so never fall behind them. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/spirv/decode.h"
#include "fuzzers/campaign/corpus.h"
#include "fuzzers/system/files.h"
#include "fuzzers/targets/common/target.h"

enum { GENERATED_SEEDS = 48, SEED_INSTRUCTIONS = 40, DICTIONARY_PROGRAMS = 400, LONGEST_TOKEN = 63 };

typedef SF_VEC(struct sf_bytes) inputs;

static void must(const char *error)
{
    if (error) {
        fprintf(stderr, "error: %s\n", error);
        exit(2);
    }
}

static void add_program(struct sf_arena *arena, inputs *seeds, struct sf_program program)
{
    if (sf_fuzz_target.format && sf_fuzz_target.format != program.format)
        return;
    sf_vec_push(arena, seeds,
                sf_fuzz_target.input == SF_TARGET_TAKES_TEXT ? sf_program_text(arena, program) : program.bytes);
}

static void add_generated(struct sf_arena *arena, inputs *seeds, const struct sf_format *format, uint32_t count)
{
    const struct sf_generator *generator = sf_generator_for(format);
    const struct sf_options options = sf_options_default();

    for (uint32_t i = 0; generator && i < count; i++) {
        struct sf_choices choices = sf_choices_from_seed(0, i);
        struct sf_generate_request request = {.options = &options, .size = SEED_INSTRUCTIONS};

        if (i % 4 == 3)
            request.fault = sf_choose_fault(generator, &choices, &options);
        add_program(arena, seeds, (struct sf_program){format, generator->generate(arena, &choices, &request)});
    }
}

static struct sf_bytes random_bytes(struct sf_arena *arena, uint32_t index)
{
    struct sf_choices choices = sf_choices_from_seed(0, index);
    size_t size = (size_t)16 << index % 8;
    uint8_t *data = sf_alloc(arena, size, 1);

    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)sf_choose_bits(&choices, 8);
    return (struct sf_bytes){data, size};
}

static inputs read_seeds(struct sf_arena *arena, const char *folder)
{
    sf_string_vec files = {0};
    inputs seeds = {0};

    must(sf_list_files(arena, folder, &files));
    sf_vec_for (file, &files) {
        sf_vec_push(arena, &seeds, (struct sf_bytes){0});
        must(sf_read_file(arena, *file, &sf_vec_last(&seeds)));
    }
    return seeds;
}

static inputs make_seeds(struct sf_arena *arena, const char *corpus_folder, uint32_t generated)
{
    const struct sf_options options = sf_options_default();
    sf_corpus corpus = {0};
    inputs seeds = {0};

    if (sf_fuzz_target.input == SF_TARGET_TAKES_CHOICES) {
        for (uint32_t i = 0; i < GENERATED_SEEDS; i++)
            sf_vec_push(arena, &seeds, random_bytes(arena, i));
        return seeds;
    }
    if (sf_fuzz_target.seed_folder)
        return read_seeds(arena, sf_path(arena, corpus_folder, sf_fuzz_target.seed_folder));
    must(sf_corpus_add(arena, &corpus, corpus_folder, &options));
    sf_vec_for (seed, &corpus)
        add_program(arena, &seeds, seed->program);
    for (const struct sf_format *const *format = sf_formats; *format; format++)
        if (!sf_fuzz_target.format || sf_fuzz_target.format == *format)
            add_generated(arena, &seeds, *format, sf_fuzz_target.format ? generated : generated / 3);
    return seeds;
}

struct dictionary {
    struct sf_text text;
    struct sf_map seen;
};

static void add_token(struct dictionary *dictionary, const uint8_t *data, size_t size)
{
    if (size < 2 || size > LONGEST_TOKEN ||
        !sf_map_add(dictionary->text.arena, &dictionary->seen, sf_hash((struct sf_bytes){data, size})))
        return;
    sf_text_char(&dictionary->text, '"');
    for (size_t i = 0; i < size; i++)
        sf_text_printf(&dictionary->text, isalnum(data[i]) || data[i] == '_' ? "%c" : "\\x%02x", data[i]);
    sf_text_add(&dictionary->text, "\"\n");
}

/* From text, the words that are not numbers or numbered names; from a binary, the first word of each instruction. */
static void add_tokens(struct dictionary *dictionary, struct sf_bytes seed)
{
    if (sf_spv_is_binary(seed)) {
        struct sf_spv_reader reader = sf_spv_reader_start(seed);

        for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
            add_token(dictionary, (const uint8_t *)inst.words, 4);
        return;
    }
    for (size_t start = 0, end; start < seed.size; start = end + 1) {
        size_t letters = 0;

        for (end = start; end < seed.size && (isalnum(seed.data[end]) || seed.data[end] == '_'); end++)
            letters += isalpha(seed.data[end]) != 0;
        if (!isdigit(seed.data[start]) && 2 * letters >= end - start && letters > 2)
            add_token(dictionary, seed.data + start, end - start);
    }
}

static struct sf_bytes make_dictionary(struct sf_arena *arena, const char *corpus_folder)
{
    /* Choices have no syntax, but runs of the lowest and highest ones steer a generator to its extremes. */
    static const uint8_t extremes[][4] = {{0, 0, 0, 0}, {1, 1, 1, 1}, {0xff, 0xff, 0xff, 0xff}};
    struct dictionary dictionary = {.text.arena = arena};
    inputs seeds = {0};

    if (sf_fuzz_target.input != SF_TARGET_TAKES_CHOICES)
        seeds = make_seeds(arena, corpus_folder, DICTIONARY_PROGRAMS);
    sf_text_add(&dictionary.text, "# Generated by the target's replay program; do not edit.\n");
    for (size_t i = 0; i < SF_COUNT(extremes); i++)
        add_token(&dictionary, extremes[i], sizeof *extremes);
    sf_vec_for (seed, &seeds)
        add_tokens(&dictionary, *seed);
    return sf_text_bytes(&dictionary.text);
}

static void write_seeds(struct sf_arena *arena, const char *corpus_folder, const char *folder)
{
    inputs seeds = make_seeds(arena, corpus_folder, GENERATED_SEEDS);

    must(sf_make_folders(arena, folder));
    sf_vec_for (seed, &seeds)
        must(sf_write_scratch_file(arena, sf_printf(arena, "%s/%016llx", folder, (unsigned long long)sf_hash(*seed)),
                                   *seed));
}

static void replay(struct sf_arena *arena, const char *path)
{
    sf_string_vec files = {0};

    must(sf_list_files(arena, path, &files));
    sf_vec_for (file, &files) {
        struct sf_arena scratch = {.heap = arena->heap};
        struct sf_bytes input;

        must(sf_read_file(&scratch, *file, &input));
        fprintf(stderr, "Running %s\n", *file);
        LLVMFuzzerTestOneInput(input.data, input.size);
        sf_arena_reset(&scratch);
    }
}

struct invocation {
    struct sf_arena arena;
    int count;
    char **words;
};

static void obey(void *context)
{
    struct invocation *call = context;
    struct sf_arena *arena = &call->arena;
    char **words = call->words;

    if (call->count == 4 && strcmp(words[1], "--seeds") == 0)
        write_seeds(arena, words[2], words[3]);
    else if (call->count == 4 && strcmp(words[1], "--dictionary") == 0)
        must(sf_write_file(arena, words[3], make_dictionary(arena, words[2])));
    else if (call->count < 2 || sf_starts_with(words[1], "--"))
        must("give files or folders to run, or --seeds CORPUS FOLDER, or --dictionary CORPUS FILE");
    else
        for (int i = 1; i < call->count; i++)
            replay(arena, words[i]);
}

int main(int argc, char **argv)
{
    static struct sf_heap heap;
    struct invocation call = {{.heap = &heap}, argc, argv};

    must(sf_heap_guard(&heap, obey, &call) ? NULL : "out of memory");
    return 0;
}
