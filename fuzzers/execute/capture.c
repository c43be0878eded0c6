/* The code comes from the disassembly that RADV prints, and the launch state from the registers that its packets set.
 */
#include "fuzzers/execute/capture.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/gpu/execute/kernel.h"

/* RADV has 16 user registers. With more sets than surely fit, it may pass a table of them instead. */
enum { USER_REGISTERS = 16, MOST_DIRECT_SETS = 8, MOST_REPEATS = 1 << 16 };

enum { RSRC1 = USER_REGISTERS, RSRC2, RSRC3, THREADS_X, THREADS_Y, THREADS_Z, INITIATOR, REGISTER_COUNT };

static const char *const register_names[REGISTER_COUNT] = {[RSRC1] = "PGM_RSRC1 ", "PGM_RSRC2 ",    "PGM_RSRC3 ",
                                                           "NUM_THREAD_X ",        "NUM_THREAD_Y ", "NUM_THREAD_Z ",
                                                           "DISPATCH_INITIATOR "};

struct registers {
    uint32_t values[REGISTER_COUNT];
    bool is_set[REGISTER_COUNT];
};

struct listing {
    struct sf_text text;
    uint32_t pc;      /* in bytes */
    const char *last; /* the latest instruction */
    uint32_t last_size;
    bool is_out_of_step;   /* LLVM met a word that it cannot decode, so it no longer knows where instructions start */
    const char *addition;  /* how the instruction that adds to the latest s_getpc_b64 names its operands */
    uint32_t base;         /* what that gave */
    uint32_t constants_at; /* the lowest such sum; 0 for none */
};

static uint32_t field(const struct registers *registers, unsigned index, unsigned shift, unsigned width)
{
    return (uint32_t)(registers->values[index] >> shift & sf_bit_mask(width));
}

static struct sf_bytes from(struct sf_bytes log, const char *needle)
{
    const uint8_t *start = sf_bytes_find(log, needle);

    return start ? (struct sf_bytes){start, log.size - (size_t)(start - log.data)} : sf_bytes_of("");
}

/* A line is "... COMPUTE_NAME <- VALUE", where a guess at the value's meaning may precede "(0xBITS)". */
static struct registers read_registers(struct sf_arena *arena, struct sf_bytes log)
{
    struct registers registers = {0};

    log = from(log, "Main IB begin");
    for (struct sf_bytes line; !registers.is_set[INITIATOR] && sf_next_line(&log, &line);) {
        line = from(line, " COMPUTE_");
        if (!line.size)
            continue;

        const char *name = (char *)sf_copy(arena, line.data, line.size) + strlen(" COMPUTE_");
        const char *arrow = strstr(name, "<- "), *bits = strstr(name, "(0x");
        size_t index = RSRC1;

        while (index < REGISTER_COUNT && !sf_starts_with(name, register_names[index]))
            index++;
        if (sf_starts_with(name, "USER_DATA_"))
            index = strtoul(name + strlen("USER_DATA_"), NULL, 10) % USER_REGISTERS;
        if (arrow && index < REGISTER_COUNT) {
            registers.values[index] = (uint32_t)strtoul(bits ? bits + 1 : arrow + strlen("<- "), NULL, 0);
            registers.is_set[index] = true;
        }
    }
    return registers;
}

/* The one register without a marker can only point at the push constants, and the one whole address, on GFX10, at the
 * counts of workgroups. One that the dispatch does not set holds the
 * base of scratch memory, which the emulator has no need of. */
static const char *write_user_registers(struct sf_text *text, enum sf_gfx gfx, const struct registers *registers,
                                        const struct sf_dispatch_facts *facts)
{
    unsigned unmarked = 0, sets = 0, wide = 0;

    for (unsigned i = 0; i < SF_MIN(field(registers, RSRC2, 1, 5), USER_REGISTERS); i++) {
        uint32_t value = registers->values[i], set_offset = value - (uint32_t)facts->sets_address;

        if (!registers->is_set[i])
            continue;
        if (set_offset % SF_MARKER_SET_SPACING == 0 && set_offset / SF_MARKER_SET_SPACING < facts->set_count) {
            sf_text_printf(text, ".sgpr %u set %u\n", i, set_offset / SF_MARKER_SET_SPACING);
            sets++;
        } else if (value - SF_MARKER_PUSH_WORD < facts->push_size / 4) {
            sf_text_printf(text, ".sgpr %u push_word %u\n", i, value - SF_MARKER_PUSH_WORD);
        } else if (value - SF_MARKER_GROUP_COUNT < 3) {
            sf_text_printf(text, ".sgpr %u group_count %u\n", i, value - SF_MARKER_GROUP_COUNT);
        } else if (i + 1 < USER_REGISTERS && registers->values[i + 1] == facts->sets_address >> 32) {
            sf_text_printf(text, ".sgpr %u group_counts_address\n.sgpr %u address_high\n", i, i + 1);
            i++;
            wide++;
        } else {
            sf_text_printf(text, ".sgpr %u push_address\n", i);
            unmarked++;
        }
    }
    if (wide > (gfx < SF_GFX10_3) || unmarked > (facts->push_size != 0) ||
        (unmarked && !sets && facts->set_count > MOST_DIRECT_SETS))
        return "the kernel has a user register whose job is not known";
    return NULL;
}

static const char *write_state(struct sf_text *text, enum sf_gfx gfx, const struct registers *registers,
                               const struct sf_dispatch_facts *facts)
{
    unsigned wave = field(registers, INITIATOR, 15, 1) ? 32 : 64, next = field(registers, RSRC2, 1, 5);

    for (unsigned i = RSRC1; i < REGISTER_COUNT; i++)
        if (!registers->is_set[i])
            return "RADV did not print the packets of the dispatch";
    /* GFX12 has dropped the bits for DX10 clamping and the IEEE mode. */
    if (field(registers, RSRC1, 26, 1) ||
        (gfx < SF_GFX12 && (!field(registers, RSRC1, 21, 1) || field(registers, RSRC1, 23, 1))))
        return "the emulator lacks the kernel's float mode";
    sf_text_printf(text, ".gfx %s\n.wave %u\n.workgroup %u %u %u\n.local_ids %u\n.float_mode 0x%02x\n",
                   sf_gfx_name(gfx), wave, field(registers, THREADS_X, 0, 13), field(registers, THREADS_Y, 0, 13),
                   field(registers, THREADS_Z, 0, 13), field(registers, RSRC2, 11, 2) + 1,
                   field(registers, RSRC1, 12, 8));
    sf_text_printf(text, ".lds %u\n.scratch %u\n.address_high 0x%08x\n", facts->lds, facts->wave_scratch / wave,
                   (uint32_t)(facts->sets_address >> 32));
    if (gfx < SF_GFX12 && field(registers, RSRC3, 0, 4))
        sf_text_printf(text, ".first_shared_vgpr %u\n", (field(registers, RSRC1, 0, 6) + 1) * 4);

    const char *refusal = write_user_registers(text, gfx, registers, facts);

    /* GFX12 has the workgroup's id in trap registers. */
    for (unsigned axis = 0; axis < 3 && gfx < SF_GFX12; axis++)
        if (field(registers, RSRC2, 7 + axis, 1))
            sf_text_printf(text, ".sgpr %u group_id %u\n", next++, axis);
    if (field(registers, RSRC2, 10, 1))
        sf_text_printf(text, ".sgpr %u group_info\n", next);
    return refusal;
}

/* Constant data is reached by adding its distance to the program counter. */
static void follow_addresses(struct listing *listing, const char *instruction)
{
    const char *operands = listing->addition ? strstr(instruction, listing->addition) : NULL;

    if (sf_starts_with(instruction, "s_getpc_b64 s[")) {
        unsigned long sgpr = strtoul(instruction + strlen("s_getpc_b64 s["), NULL, 10);

        sf_text_printf(&listing->text, ".pc %u\n", listing->pc);
        listing->addition = sf_printf(listing->text.arena, "_u32 s%lu, s%lu, ", sgpr, sgpr);
        listing->base = listing->pc + 4;
    } else if (operands && sf_starts_with(instruction, "s_add_")) {
        uint32_t target = listing->base + (uint32_t)strtoul(operands + strlen(listing->addition), NULL, 0);

        if (!listing->constants_at || target < listing->constants_at)
            listing->constants_at = target;
        listing->addition = NULL;
    }
}

/* LLVM prints only the low half of a literal for a source that it takes to have 16 bits, though the high half can be
 * selected. The literal is the last word of the encoding. */
static const char *with_whole_literal(struct sf_arena *arena, const char *instruction, const char *last_word)
{
    unsigned long literal = strtoul(last_word, NULL, 16);
    const char *cut = literal >> 16 && (sf_starts_with(instruction, "v_fma_mix") || strstr(instruction, "op_sel"))
                          ? sf_printf(arena, "0x%lx", literal & 0xffff)
                          : NULL;
    const char *at = cut ? strstr(instruction, cut) : NULL;

    if (!at || strchr(", |)", at[strlen(cut)]) == NULL)
        return instruction;
    return sf_printf(arena, "%.*s0x%lx%s", (int)(at - instruction), instruction, literal,
                     with_whole_literal(arena, at + strlen(cut), last_word));
}

/* A line is a tab, the text, and a comment with the words of the encoding. */
static void add_instruction(struct listing *listing, char *line)
{
    char *comment = strrchr(line, ';'), *end = comment;
    uint32_t repeats = 1;

    if (sf_starts_with(line, "(then repeated ")) {
        repeats = (uint32_t)SF_MIN(strtoul(line + strlen("(then repeated "), NULL, 10), MOST_REPEATS);
    } else if (comment) {
        while (end > line && end[-1] == ' ')
            end--;
        listing->last_size = (uint32_t)strlen(comment + 1) / 9 * 4;
        listing->last = sf_copy(listing->text.arena, line, (size_t)(end - line));
        if (listing->last_size > 8)
            listing->last = with_whole_literal(listing->text.arena, listing->last, strrchr(comment, ' '));
        listing->is_out_of_step |= line[0] == '(';
        /* ACO has words of its own, such as "v_add_u32_e64 + clamp", for what LLVM cannot print. Where LLVM adds a
         * warning, it has printed other registers than those encoded. */
        if (listing->is_out_of_step || strstr(listing->last, " + ") || strchr(listing->last, ';'))
            listing->last = sf_printf(listing->text.arena, ".long 0x%.8s", comment + 2);
    }
    for (uint32_t i = 0; i < repeats && listing->last; i++) {
        follow_addresses(listing, listing->last);
        sf_text_char(&listing->text, '\t');
        sf_text_add(&listing->text, listing->last);
        sf_text_char(&listing->text, '\n');
        listing->pc += listing->last_size;
    }
}

/* A line is "[offset]" and words in hexadecimal. */
static void add_constants(struct sf_text *text, const char *line)
{
    sf_text_add(text, ".constants");
    for (const char *word = strchr(line, ' '); word && word[1]; word = strchr(word + 1, ' '))
        sf_text_printf(text, " 0x%.8s", word + 1);
    sf_text_char(text, '\n');
}

static void read_listing(struct listing *listing, struct sf_bytes rest)
{
    struct sf_bytes bytes;

    sf_next_line(&rest, &bytes);
    while (sf_next_line(&rest, &bytes)) {
        char *line = sf_copy(listing->text.arena, bytes.data, bytes.size);

        /* "(invalid instruction)" comes without the tab. */
        if (line[0] == '\t' || line[0] == '(')
            add_instruction(listing, line + (line[0] == '\t'));
        else if (sf_starts_with(line, "BB"))
            sf_text_printf(&listing->text, "%s\n", line);
        else if (line[0] == '[')
            add_constants(&listing->text, line);
        else if (line[0] && !sf_starts_with(line, "/* constant data"))
            return;
    }
}

const char *sf_capture_kernel(struct sf_arena *arena, const struct sf_device *device,
                              const struct sf_pipeline_report *report, struct sf_bytes log, struct sf_bytes *text)
{
    if (device->chip->gfx < SF_OLDEST_EMULATED)
        return "the emulator runs GFX10 and later";
    if (report->no_kernel)
        return report->no_kernel;

    struct sf_bytes disassembly = from(log, "disasm:\n");
    struct registers registers = read_registers(arena, disassembly);
    struct listing listing = {{.arena = arena}};
    struct sf_text kernel = {.arena = arena};

    read_listing(&listing, disassembly);
    if (!listing.last)
        return "RADV printed no disassembly, which needs a build with LLVM";
    sf_text_printf(&kernel, ".kernel 1\n; Compiled by RADV for %s.\n", device->chip->name);

    const char *refusal = write_state(&kernel, device->chip->gfx, &registers, &report->dispatch);

    sf_text_add(&kernel, report->descriptors);
    if (listing.constants_at)
        sf_text_printf(&kernel, ".constants_at %u\n", listing.constants_at);
    sf_text_add(&kernel, sf_text_string(&listing.text));
    *text = sf_text_bytes(&kernel);
    return refusal;
}
