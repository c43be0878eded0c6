/* Writes a shader in Mesa's own layout. Edges are the true ones, but for those that were misprinted. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/floats.h"
#include "core/ir/nir/nir.h"

/* Indentation stops growing, so that the text grows only as fast as the shader. */
enum { INDENT = 4, DEEPEST_INDENT = 32, SHAPE_WIDTH = 6 };

struct writer {
    struct sf_text *text;
    struct sf_arena *scratch;
    const struct sf_ir_function *function;
    int number_width;
};

static const char *const marks[] = {[SF_IR_UNMARKED] = "", [SF_IR_UNIFORM] = "con ", [SF_IR_DIVERGENT] = "div "};

static void indent(const struct writer *writer, unsigned depth, int extra)
{
    sf_text_printf(writer->text, "%*s", (int)SF_MIN(depth, DEEPEST_INDENT) * INDENT + extra, "");
}

static int count_digits(uint32_t number)
{
    int digits = 1;

    for (; number >= 10; number /= 10)
        digits++;
    return digits;
}

/* Of `con 32x4  %12 = `. */
static int value_width(const struct writer *writer)
{
    return (writer->function->nir->has_divergence ? (int)strlen(marks[SF_IR_UNIFORM]) : 0) + SHAPE_WIDTH +
           writer->number_width + (int)strlen("% = ");
}

enum style { PADDED, TERSE, AS_FLOAT };

static void write_constant(struct sf_text *text, const struct sf_ir_instr *instr, enum style style)
{
    unsigned size = instr->value.bit_size;
    unsigned count = instr->nir ? instr->nir->constant_count : SF_MIN(instr->value.components, SF_NIR_MAX_COMPONENTS);

    for (unsigned i = 0; i < SF_MAX(count, 1); i++) {
        uint64_t bits = instr->nir ? instr->nir->constants[i] : 0;

        sf_text_add(text, i ? ", " : " (");
        if (size == 1)
            sf_text_add(text, bits ? "true" : "false");
        else if (style == AS_FLOAT && size > 8 && sf_ir_is_bit_size(size))
            sf_text_printf(text, fabs(sf_float_value(bits, size)) < 1e6 ? "%f" : "%e", sf_float_value(bits, size));
        else
            sf_text_printf(text, "0x%0*" PRIx64, style == PADDED ? (int)size / 4 : 0, bits);
    }
    sf_text_char(text, ')');
}

static void write_src(struct sf_text *text, const struct sf_ir_src *src, bool as_float)
{
    sf_text_char(text, '%');
    sf_text_unsigned(text, src->ssa->index);
    if (src->ssa->parent->kind == SF_IR_CONST)
        write_constant(text, src->ssa->parent, as_float ? AS_FLOAT : TERSE);
}

static void write_swizzle(struct sf_text *text, const struct sf_ir_src *src, unsigned read)
{
    unsigned length = src->swizzle_length ? src->swizzle_length : read;
    bool needed = src->swizzle_length || length != src->ssa->components, wide = src->ssa->components > 4;

    for (unsigned i = 0; i < length; i++) {
        needed |= src->swizzle[i] != i;
        wide |= src->swizzle[i] >= 4;
    }
    if (needed && length)
        sf_text_char(text, '.');
    for (unsigned i = 0; needed && i < length; i++)
        sf_text_char(text, (wide ? "abcdefghijklmnop" : "xyzw")[src->swizzle[i]]);
}

static void write_alu(struct sf_text *text, const struct sf_ir_instr *instr)
{
    const struct sf_ir_op_info *info = instr->nir->alu;
    const char *modifiers = instr->nir->pieces[0];

    /* Something unknown in their place must not run into the name. */
    sf_text_printf(text, "%s%s", strchr("!.", modifiers[0]) ? "" : " ", modifiers);
    for (uint32_t i = 0; i < instr->src_count; i++) {
        sf_text_add(text, i ? ", " : " ");
        write_src(text, &instr->srcs[i], info && (sf_ir_source_type(info, i) & SF_IR_BASE_MASK) == SF_IR_FLOAT);
        write_swizzle(text, &instr->srcs[i], sf_nir_components_read(instr, i));
    }
}

static void write_operands(struct sf_text *text, const struct sf_ir_instr *instr)
{
    const struct sf_nir_instr *nir = instr->nir;

    if (instr->kind == SF_IR_ALU) {
        write_alu(text, instr);
    } else if (instr->kind == SF_IR_PHI) {
        for (uint32_t i = 0; i < instr->src_count; i++) {
            sf_text_printf(text, "%s b%u: ", i ? "," : "", instr->srcs[i].predecessor->index);
            write_src(text, &instr->srcs[i], false);
        }
    } else if (sf_nir_is_goto(instr)) {
        sf_text_printf(text, " b%u", nir->targets[instr->src_count]->index);
        if (instr->src_count) {
            sf_text_add(text, " if ");
            write_src(text, instr->srcs, false);
            sf_text_printf(text, " else b%u", nir->targets[0]->index);
        }
    } else if (nir && nir->pieces) {
        for (uint32_t i = 0; i < instr->src_count; i++) {
            sf_text_add(text, nir->pieces[i]);
            write_src(text, &instr->srcs[i], i < 32 && nir->float_sources >> i & 1);
        }
        sf_text_add(text, nir->pieces[instr->src_count]);
    } else {
        write_constant(text, instr, PADDED);
    }
}

static void write_value(const struct writer *writer, const struct sf_ir_instr *instr)
{
    const struct sf_ir_value *value = &instr->value;
    struct sf_text *text = writer->text;

    sf_text_add(text, marks[!instr->nir && writer->function->nir->has_divergence ? SF_IR_UNIFORM : value->divergence]);

    uint32_t start = text->count;

    sf_text_unsigned(text, value->bit_size);
    if (!value->components)
        sf_text_add(text, "x??");
    else if (value->components > 1)
        sf_text_printf(text, "x%u", value->components);

    int padding = SHAPE_WIDTH - (int)(text->count - start) + writer->number_width - count_digits(value->index);

    sf_text_printf(text, "%*s%%%u = ", SF_MAX(padding, 1), "", value->index);
}

static void write_instr(const struct writer *writer, const struct sf_ir_instr *instr, unsigned depth)
{
    static const char *const bases[] = {
        [SF_IR_INT] = "int", [SF_IR_UINT] = "uint", [SF_IR_FLOAT] = "float", [SF_IR_BOOL] = "bool"};
    const struct sf_nir_instr *nir = instr->nir;
    struct sf_text *text = writer->text;

    indent(writer, depth, instr->dest_kind == SF_IR_DEST_SSA ? 0 : value_width(writer));
    if (instr->dest_kind == SF_IR_DEST_SSA)
        write_value(writer, instr);
    if (instr->kind == SF_IR_TEX)
        sf_text_printf(text, "(%s%u)", bases[nir->type->base], nir->type->bit_size);
    if (nir && nir->is_intrinsic)
        sf_text_char(text, '@');
    sf_text_add(text, nir ? nir->name : "load_const");
    write_operands(text, instr);
    if (nir && nir->comment)
        sf_text_printf(text, "  // %s", nir->comment);
    sf_text_char(text, '\n');
}

static int compare_numbers(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

static void write_predecessors(const struct writer *writer, const struct sf_ir_node *block)
{
    struct sf_map left_out = {0};
    sf_u32_vec numbers = {0};

    sf_vec_for (from, &block->nir->missing_predecessors)
        sf_map_add(writer->scratch, &left_out, (uintptr_t)*from);
    sf_vec_for (from, &block->predecessors) {
        if (sf_map_add(writer->scratch, &left_out, (uintptr_t)*from))
            sf_vec_push(writer->scratch, &numbers, (*from)->index);
    }
    sf_vec_for (from, &block->nir->extra_predecessors)
        sf_vec_push(writer->scratch, &numbers, (*from)->index);
    if (numbers.count)
        qsort(numbers.data, numbers.count, sizeof *numbers.data, compare_numbers);
    sf_text_add(writer->text, "  // preds:");
    sf_vec_for (number, &numbers)
        sf_text_printf(writer->text, " b%u", *number);
}

static void write_block(const struct writer *writer, const struct sf_ir_node *block, unsigned depth)
{
    struct sf_ir_node *const *successors = block->stated_successors ? block->stated_successors : block->successors;

    sf_text_printf(writer->text, "%sblock b%u:", marks[block->nir->divergence], block->index);
    if (block->list)
        write_predecessors(writer, block);
    if (block->first || !block->list)
        sf_text_char(writer->text, '\n');
    sf_ir_for_instrs (instr, block)
        write_instr(writer, instr, depth);
    if (!block->list)
        return;
    if (block->first)
        indent(writer, depth, value_width(writer));
    sf_text_add(writer->text, block->first ? "// succs:" : ", succs:");
    for (unsigned i = 0; i < 2 && successors[i]; i++)
        sf_text_printf(writer->text, " b%u", successors[i]->index);
    sf_text_char(writer->text, '\n');
}

/* The recursion is as deep as the nesting, which SF_IR_MAX_DEPTH limits. */
static void write_list(const struct writer *writer, const struct sf_ir_list *list, unsigned depth)
{
    struct sf_text *text = writer->text;

    for (const struct sf_ir_node *node = list->first; node; node = node->next) {
        indent(writer, depth, 0);
        if (node->kind == SF_IR_BLOCK) {
            write_block(writer, node, depth);
            continue;
        }
        if (node->kind == SF_IR_IF) {
            sf_text_add(text, "if ");
            write_src(text, &node->condition, false);
        } else {
            sf_text_printf(text, "%sloop", marks[node->nir->divergence]);
        }
        if (node->nir->hint)
            sf_text_printf(text, "  // %s", node->nir->hint);
        sf_text_add(text, " {\n");
        write_list(writer, &node->lists[0], depth + 1);
        if (node->kind == SF_IR_IF || node->lists[1].first) {
            indent(writer, depth, 0);
            sf_text_add(text, node->kind == SF_IR_IF ? "} else {\n" : "} continue {\n");
            write_list(writer, &node->lists[1], depth + 1);
        }
        indent(writer, depth, 0);
        sf_text_add(text, "}\n");
    }
}

static void write_body(struct writer *writer, const struct sf_ir_body *body, const struct sf_map *function_names)
{
    const char *preamble = writer->function->nir->preamble;
    uint32_t highest = 0;

    sf_ir_for_nodes (node, body) {
        sf_ir_for_instrs (instr, node)
            highest = SF_MAX(highest, instr->value.index);
    }
    writer->number_width = count_digits(highest);
    sf_text_printf(writer->text, "\nimpl %s {\n", writer->function->name);
    if (preamble && sf_map_get(function_names, sf_hash(sf_bytes_of(preamble))))
        sf_text_printf(writer->text, "    preamble %s\n", preamble);
    sf_vec_for (variable, &body->locals)
        sf_text_printf(writer->text, "    %s\n", (*variable)->nir->declaration);
    write_list(writer, &body->nodes, 1);
    indent(writer, 1, 0);
    write_block(writer, body->end_block, 1);
    sf_text_add(writer->text, "}\n\n");
}

void sf_nir_write(struct sf_text *text, const struct sf_ir_shader *shader)
{
    struct sf_arena scratch = {.heap = text->arena->heap};
    struct sf_map function_names = {0};

    sf_vec_for (line, &shader->nir->header)
        sf_text_printf(text, "%s\n", *line);
    sf_vec_for (variable, &shader->variables)
        sf_text_printf(text, "%s\n", (*variable)->nir->declaration);
    sf_vec_for (function, &shader->functions)
        sf_map_add(&scratch, &function_names, sf_hash(sf_bytes_of((*function)->name)));
    sf_vec_for (function, &shader->functions) {
        if ((*function)->nir->declaration)
            sf_text_printf(text, "%s\n", (*function)->nir->declaration);
        if ((*function)->body)
            write_body(&(struct writer){text, &scratch, *function}, (*function)->body, &function_names);
    }
    sf_arena_reset(&scratch);
}
