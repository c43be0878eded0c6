/* Picks programs out of a log. A program starts at its phase line, its stage line or BB0, and ends at other text.
 * Text with none of these is one block of instructions. No instruction is skipped unread: where one follows other
 * text, that text is an error inside the program. */
#include "core/gpu/cursor.h"
#include "core/gpu/text.h"

#define STAGE_PREFIX "ACO shader stage: "

const char *const sf_gpu_phase_lines[SF_GPU_PHASE_LOWERED + 1] = {
    [SF_GPU_PHASE_SELECTED] = "After Instruction Selection:",
    [SF_GPU_PHASE_SPILLED] = "After Spilling:",
    [SF_GPU_PHASE_ALLOCATED] = "After RA:",
    [SF_GPU_PHASE_LOWERED] = "After lowering to hw instructions:",
};

struct reader {
    struct sf_arena *arena;
    const struct sf_options *options;
    struct sf_gpu_file file;
    enum sf_gfx gfx; /* of the last header */
    unsigned wave;
    bool bare; /* nothing marks where a program starts, so every line belongs to it */

    enum {
        OUTSIDE, /* no program has begun since the last header */
        INSIDE,
        AFTER_EMPTY_LINE, /* which is how ACO ends a program */
        INTERRUPTED,      /* by other text, with no empty line since */
        ENDED,            /* unless more of its instructions turn up */
        IN_DISASSEMBLY,
        IN_COMPLAINT /* of ACO's validator, which quotes instructions */
    } state;
    struct sf_gpu_instr interruption; /* the first line of that text */

    struct sf_bytes line;
    uint32_t line_number;
};

static struct sf_gpu_cursor trimmed(struct sf_bytes line)
{
    struct sf_gpu_cursor cursor = sf_gpu_cursor_over(line);

    sf_gpu_skip_spaces(&cursor);
    while (cursor.end > cursor.at && sf_gpu_is_space(cursor.end[-1]))
        cursor.end--;
    return cursor;
}

static struct sf_bytes rest_of(struct sf_gpu_cursor cursor)
{
    return (struct sf_bytes){cursor.at, (size_t)(cursor.end - cursor.at)};
}

static enum sf_gpu_phase phase_of(struct sf_gpu_cursor cursor)
{
    if (sf_gpu_peek(&cursor) != 'A')
        return SF_GPU_PHASE_UNSAID;
    for (int phase = SF_GPU_PHASE_SELECTED; phase < SF_GPU_PHASE_LOWERED; phase++)
        if (sf_bytes_equal(rest_of(cursor), sf_bytes_of(sf_gpu_phase_lines[phase])))
            return phase;
    return sf_gpu_take(&cursor, "After lowering to h") ? SF_GPU_PHASE_LOWERED : SF_GPU_PHASE_UNSAID;
}

static bool is_label(struct sf_gpu_cursor cursor, uint64_t *label)
{
    return sf_gpu_take(&cursor, "BB") && sf_gpu_take_decimal(&cursor, INT32_MAX, label) && cursor.at == cursor.end;
}

static bool take_header_word(struct sf_gpu_cursor *cursor)
{
    struct sf_gpu_cursor ahead = *cursor;

    if (!sf_gpu_take(&ahead, ".aco") || (ahead.at < ahead.end && !sf_gpu_is_space(*ahead.at)))
        return false;
    *cursor = ahead;
    return true;
}

static bool marks_start(struct sf_gpu_cursor cursor)
{
    uint64_t label;

    return phase_of(cursor) || (is_label(cursor, &label) && label == 0) || sf_gpu_take(&cursor, STAGE_PREFIX);
}

static bool is_comment(struct sf_gpu_cursor cursor)
{
    return sf_gpu_peek(&cursor) == ';' || sf_gpu_peek(&cursor) == '#' || sf_gpu_take(&cursor, "//");
}

bool sf_gpu_recognise_text(struct sf_bytes text)
{
    bool first = true;

    for (struct sf_bytes line; sf_next_line(&text, &line);) {
        struct sf_gpu_cursor cursor = trimmed(line);

        if (cursor.at == cursor.end || is_comment(cursor))
            continue;
        if (marks_start(cursor) || take_header_word(&cursor) || (first && sf_gpu_looks_like_instr(line)))
            return true;
        first = false;
    }
    return false;
}

static bool has_start_mark(struct sf_bytes text)
{
    for (struct sf_bytes line; sf_next_line(&text, &line);)
        if (marks_start(trimmed(line)))
            return true;
    return false;
}

static const char *read_header_field(struct reader *reader, const char *field)
{
    uint64_t number = 0;

    if (sf_starts_with(field, "gfx=")) {
        reader->gfx = sf_gfx_find(field + strlen("gfx="));
        return reader->gfx ? NULL : "a GFX level such as 9 or 10.3";
    }
    if (sf_starts_with(field, "wave=")) {
        if (!sf_parse_unsigned(field + strlen("wave="), &number) || (number != 32 && number != 64))
            return "a wave size of 32 or 64";
        reader->wave = (unsigned)number;
        return NULL;
    }
    if (!sf_starts_with(field, "version="))
        return "version=, gfx= or wave=";
    if (!sf_parse_unsigned(field + strlen("version="), &number) || !number)
        return "a version number";
    if (number > SF_GPU_TEXT_VERSION)
        reader->file.error = sf_printf(reader->arena,
                                       "The file is in version %s of the .aco format, but this shadefray reads "
                                       "version %d. Use a newer shadefray.",
                                       field + strlen("version="), SF_GPU_TEXT_VERSION);
    return NULL;
}

static void read_header(struct reader *reader, struct sf_gpu_cursor cursor)
{
    reader->gfx = SF_GFX_UNSET;
    reader->wave = 0;
    reader->state = OUTSIDE;
    for (sf_gpu_skip_spaces(&cursor); cursor.at < cursor.end && !is_comment(cursor); sf_gpu_skip_spaces(&cursor)) {
        const uint8_t *start = cursor.at;

        while (cursor.at < cursor.end && !sf_gpu_is_space(*cursor.at))
            cursor.at++;

        const char *field = sf_copy(reader->arena, start, SF_MIN((size_t)(cursor.at - start), 40));
        const char *expected = read_header_field(reader, field);

        if (expected && !reader->file.error)
            reader->file.error = sf_printf(reader->arena, "The header on line %u has \"%s\" where it needs %s.",
                                           reader->line_number, field, expected);
    }
}

static struct sf_gpu_program *start_program(struct reader *reader)
{
    const struct sf_options *options = reader->options;
    unsigned wave = options->wave ? options->wave : reader->wave;

    sf_vec_push(reader->arena, &reader->file.programs,
                (struct sf_gpu_program){options->gfx ? options->gfx : reader->gfx, wave ? wave : 64,
                                        .line = reader->line_number});
    reader->state = INSIDE;
    return &sf_vec_last(&reader->file.programs);
}

/* The program that has just begun and has no block yet, or else a new one. */
static struct sf_gpu_program *fresh_program(struct reader *reader)
{
    if (reader->state == OUTSIDE || reader->state >= ENDED || sf_vec_last(&reader->file.programs).blocks.count)
        return start_program(reader);
    reader->state = INSIDE;
    return &sf_vec_last(&reader->file.programs);
}

static void start_block(struct reader *reader, uint32_t label)
{
    sf_vec_push(reader->arena, &sf_vec_last(&reader->file.programs).blocks,
                (struct sf_gpu_block){label, .source = reader->line, .line = reader->line_number});
}

static struct sf_gpu_block *current_block(struct reader *reader)
{
    if (!sf_vec_last(&reader->file.programs).blocks.count)
        start_block(reader, 0);
    return &sf_vec_last(&sf_vec_last(&reader->file.programs).blocks);
}

static struct sf_gpu_instr unreadable(const struct reader *reader, const char *expected)
{
    return (struct sf_gpu_instr){.source = reader->line, .line = reader->line_number, .problem = expected};
}

static void add_instr(struct reader *reader, const struct sf_gpu_instr *instr)
{
    struct sf_gpu_block *block = current_block(reader);

    sf_vec_push(reader->arena, &block->instrs, *instr);
}

static void resume(struct reader *reader)
{
    if (reader->state == OUTSIDE || !reader->file.programs.count)
        start_program(reader);
    else if (reader->state >= INTERRUPTED)
        add_instr(reader, &reader->interruption);
    reader->state = INSIDE;
}

static bool take_predecessors(struct reader *reader, struct sf_gpu_cursor *cursor, sf_u32_vec *predecessors)
{
    uint64_t label;

    for (sf_gpu_skip_spaces(cursor); sf_gpu_take(cursor, "BB"); sf_gpu_skip_spaces(cursor)) {
        if (!sf_gpu_take_decimal(cursor, INT32_MAX, &label))
            return false;
        sf_vec_push(reader->arena, predecessors, (uint32_t)label);
        sf_gpu_take_char(cursor, ',');
    }
    return true;
}

static bool take_part(struct sf_gpu_cursor *cursor, const char *title)
{
    struct sf_gpu_cursor ahead = *cursor;

    sf_gpu_take_char(&ahead, '/');
    sf_gpu_skip_spaces(&ahead);
    if (!sf_gpu_take(&ahead, title))
        return false;
    sf_gpu_skip_spaces(&ahead);
    *cursor = ahead;
    return true;
}

static void add_unreadable(struct reader *reader, const char *expected)
{
    struct sf_gpu_instr instr = unreadable(reader, expected);

    resume(reader);
    add_instr(reader, &instr);
}

/* The cursor holds what is between the comment marks. */
static void read_block_comment(struct reader *reader, struct sf_gpu_cursor cursor)
{
    if (!take_part(&cursor, "logical preds:"))
        return;
    resume(reader);

    struct sf_gpu_block *block = current_block(reader);
    bool understood = take_predecessors(reader, &cursor, &block->logical_predecessors) &&
                      take_part(&cursor, "linear preds:") &&
                      take_predecessors(reader, &cursor, &block->linear_predecessors);

    if (understood && take_part(&cursor, "kind:"))
        block->kind = rest_of(cursor);
    else if (!understood || cursor.at != cursor.end)
        add_unreadable(reader, "lists of logical and linear predecessors");
}

static void read_instr(struct reader *reader)
{
    struct sf_gpu_block *block = current_block(reader);
    struct sf_gpu_instr *previous = block->instrs.count ? &sf_vec_last(&block->instrs) : NULL;

    if (previous && sf_gpu_pseudo_of(previous) == SF_GPU_P_PARALLELCOPY &&
        sf_gpu_read_copy_line(reader->arena, reader->line, previous))
        return;

    struct sf_gpu_instr instr = sf_gpu_read_instr(reader->arena, reader->line, sf_vec_last(&reader->file.programs).gfx);

    instr.line = reader->line_number;
    add_instr(reader, &instr);
}

static bool is_liveness_note(struct sf_gpu_cursor cursor)
{
    return sf_gpu_take(&cursor, "live in:") || sf_gpu_take(&cursor, "live out:") || sf_gpu_take(&cursor, "demand:");
}

/* A row of the constant data after the code: "[000032] 3f800000 ..." */
static bool is_constant_data(struct sf_gpu_cursor cursor)
{
    uint64_t offset;

    if (!sf_gpu_take_char(&cursor, '[') || !sf_gpu_take_decimal(&cursor, UINT32_MAX, &offset) ||
        !sf_gpu_take_char(&cursor, ']'))
        return false;
    while (cursor.at < cursor.end && *cursor.at && strchr(" \t0123456789abcdef", *cursor.at))
        cursor.at++;
    return cursor.at == cursor.end;
}

static bool starts_disassembly(struct sf_gpu_cursor cursor)
{
    return sf_gpu_take(&cursor, "BB0:") || sf_gpu_take(&cursor, "disasm:");
}

static bool is_in_program(const struct reader *reader)
{
    return reader->state != OUTSIDE && reader->state < ENDED;
}

static bool is_instr(const struct reader *reader, struct sf_gpu_cursor cursor)
{
    bool indented = cursor.at > reader->line.data;

    if (reader->bare || (indented && reader->state == INSIDE))
        return true;
    if (reader->state == IN_COMPLAINT)
        return false;

    /* Assembly has many of the same opcodes, but no temporaries and no pseudo-instructions. */
    if (reader->state == IN_DISASSEMBLY && !sf_bytes_find(reader->line, "%") && !sf_gpu_take(&cursor, "p_"))
        return false;
    if (sf_gpu_looks_like_instr(reader->line))
        return true;

    /* Another thread's words may stand in front of an instruction. Outside a program NIR has some of the same names, so
     * there it takes a definition too. */
    return (is_in_program(reader) || sf_bytes_find(reader->line, ": %")) && sf_gpu_mentions_opcode(reader->line);
}

static void read_other_text(struct reader *reader, struct sf_gpu_cursor cursor)
{
    if (reader->state == INSIDE || reader->state == AFTER_EMPTY_LINE || reader->state == OUTSIDE)
        reader->interruption = unreadable(reader, "an instruction or a block");
    if (starts_disassembly(cursor))
        reader->state = IN_DISASSEMBLY;
    else if (reader->state == INSIDE)
        reader->state = INTERRUPTED;
    else if (reader->state != INTERRUPTED && sf_gpu_take(&cursor, "ACO ERROR"))
        reader->state = IN_COMPLAINT;
    else if (reader->state == AFTER_EMPTY_LINE)
        reader->state = ENDED;
}

static void read_unmarked_line(struct reader *reader, struct sf_gpu_cursor cursor)
{
    struct sf_gpu_cursor inside = cursor;

    if (is_liveness_note(cursor) || is_constant_data(cursor))
        return;
    if (sf_gpu_take(&inside, "/*") && inside.end - inside.at >= 2 && memcmp(inside.end - 2, "*/", 2) == 0) {
        inside.end -= 2;
        read_block_comment(reader, inside);
    } else if (sf_bytes_find(reader->line, "/* logical preds:") == cursor.at && !sf_bytes_find(reader->line, "*/")) {
        add_unreadable(reader, "'*/' after the block's predecessors");
    } else if (is_instr(reader, cursor)) {
        resume(reader);
        read_instr(reader);
    } else {
        read_other_text(reader, cursor);
    }
}

static void read_line(struct reader *reader)
{
    struct sf_gpu_cursor cursor = trimmed(reader->line);
    enum sf_gpu_phase phase = phase_of(cursor);
    uint64_t label;

    if (cursor.at == cursor.end) {
        if (reader->state == INSIDE || reader->state == INTERRUPTED)
            reader->state = reader->state == INSIDE ? AFTER_EMPTY_LINE : ENDED;
    } else if (phase) {
        start_program(reader)->phase = phase;
    } else if (take_header_word(&cursor)) {
        read_header(reader, cursor);
    } else if (sf_gpu_take(&cursor, STAGE_PREFIX)) {
        fresh_program(reader)->stage = rest_of(cursor);
    } else if (is_label(cursor, &label)) {
        if (label == 0)
            fresh_program(reader);
        resume(reader);
        start_block(reader, (uint32_t)label);
    } else if (!is_comment(cursor)) {
        read_unmarked_line(reader, cursor);
    }
}

struct sf_gpu_file sf_gpu_read(struct sf_arena *arena, struct sf_bytes text, const struct sf_options *options)
{
    struct reader reader = {arena, options, .bare = !has_start_mark(text)};

    while (!reader.file.error && sf_next_line(&text, &reader.line)) {
        reader.line_number++;
        read_line(&reader);
    }
    sf_vec_for (program, &reader.file.programs)
        sf_gpu_resolve(arena, program);
    return reader.file;
}
