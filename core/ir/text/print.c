#include "core/ir/text.h"
#include "core/ir/text/names.h"

/* Deeper nesting is not indented further, so that the text stays linear in the size of the program. */
enum { MAX_INDENT = 32 };

struct printer {
    const struct sf_ir_shader *shader;
    const struct sf_ir_body *body;
    struct sf_arena *scratch;
    struct sf_text text, declarations;
    /* Types are numbered by first use, so that unused ones and the order of interning leave no trace. */
    struct sf_map type_numbers;
    bool past_limits;
};

static void add(struct printer *printer, const char *string)
{
    sf_text_add(&printer->text, string);
}

static void add_number(struct printer *printer, const char *prefix, uint64_t number)
{
    sf_text_add(&printer->text, prefix);
    sf_text_unsigned(&printer->text, number);
}

static void add_flags(struct sf_text *text, const char *prefix, const char *const *words, uint32_t flags)
{
    for (unsigned i = 0; flags >> i && words[i]; i++) {
        if (flags >> i & 1) {
            sf_text_add(text, prefix);
            sf_text_add(text, words[i]);
        }
    }
}

static void add_damage(struct printer *printer, uint8_t damage)
{
    add_flags(&printer->text, "!", sf_ir_damage_words, damage);
}

static void add_name(struct printer *printer, const char *name)
{
    if (!name)
        return;
    add(printer, " \"");
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        if (*byte < ' ' || *byte > '~' || *byte == '"' || *byte == '\\')
            sf_text_printf(&printer->text, "\\%02x", *byte);
        else
            sf_text_char(&printer->text, (char)*byte);
    }
    add(printer, "\"");
}

static void start_line(struct printer *printer, unsigned depth)
{
    for (unsigned i = 0; i < SF_MIN(depth, MAX_INDENT); i++)
        sf_text_append(&printer->text, "  ", 2);
}

static bool needs_declaration(const struct printer *printer, const struct sf_ir_type *type)
{
    return type && !sf_ir_is_vector(type) && !sf_map_get(&printer->type_numbers, type->index);
}

static void add_type_name(const struct printer *printer, struct sf_text *text, const struct sf_ir_type *type)
{
    if (!type) {
        sf_text_add(text, "void");
    } else if (!sf_ir_is_vector(type)) {
        sf_text_char(text, 't');
        sf_text_unsigned(text, sf_map_get(&printer->type_numbers, type->index) - 1);
    } else {
        sf_text_char(text, SF_IR_BASE_LETTERS[type->base]);
        sf_text_unsigned(text, type->bit_size);
        if (type->length != 1)
            sf_text_printf(text, "x%u", type->length);
    }
}

static void declare_type(struct printer *printer, const struct sf_ir_type *type)
{
    static const char *const kinds[] = {"", "matrix ", "array ", "struct", "image ", "sampler"};
    struct sf_text *text = &printer->declarations;
    uint32_t number = printer->type_numbers.count;

    sf_map_set(printer->scratch, &printer->type_numbers, type->index, number + 1);
    sf_text_printf(text, "type t%u = %s", number, kinds[type->kind]);
    if (type->kind == SF_IR_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->length; i++) {
            sf_text_add(text, i ? ", " : " ");
            add_type_name(printer, text, type->members[i]);
        }
    } else if (type->kind == SF_IR_TYPE_IMAGE) {
        add_type_name(printer, text, type->element);
        sf_text_printf(text, ", %s", sf_ir_dim_words[type->dim]);
        add_flags(text, " ", sf_ir_image_flag_words, type->image_flags);
    } else if (type->kind != SF_IR_TYPE_SAMPLER) {
        add_type_name(printer, text, type->element);
        sf_text_printf(text, ", %u", type->length);
    }
    sf_text_char(text, '\n');
}

static void add_type(struct printer *printer, const struct sf_ir_type *type)
{
    SF_VEC(const struct sf_ir_type *) pending = {0};

    if (needs_declaration(printer, type))
        sf_vec_push(printer->scratch, &pending, type);
    while (pending.count) {
        const struct sf_ir_type *top = sf_vec_last(&pending);
        uint32_t before = pending.count;

        if (!needs_declaration(printer, top)) {
            pending.count--;
            continue;
        }
        for (uint32_t i = top->kind == SF_IR_TYPE_STRUCT ? top->length : 0; i-- > 0;) {
            if (needs_declaration(printer, top->members[i]))
                sf_vec_push(printer->scratch, &pending, top->members[i]);
        }
        if (needs_declaration(printer, top->element))
            sf_vec_push(printer->scratch, &pending, top->element);
        if (pending.count == before)
            declare_type(printer, top);
    }
    add_type_name(printer, &printer->text, type);
}

static void add_shape(struct printer *printer, unsigned bit_size, unsigned components)
{
    add_number(printer, ":", bit_size);
    if (components != 1)
        add_number(printer, "x", components);
}

static void add_block_name(struct printer *printer, const struct sf_ir_node *block)
{
    if (!block)
        add(printer, "null");
    else if (block == printer->body->end_block)
        add(printer, "end");
    else
        add_number(printer, "b", block->index);
}

static void add_src(struct printer *printer, const struct sf_ir_src *src)
{
    unsigned open_brackets = 0;

    for (; src; src = src->indirect) {
        if (src->ssa)
            add_number(printer, "%", src->ssa->index);
        else if (src->reg)
            add_number(printer, "r", src->reg->index);
        else
            add(printer, "null");
        add_damage(printer, src->damage);
        if (src->ssa || !src->reg || (!src->offset && !src->indirect))
            break;
        open_brackets++;
        add(printer, "[");
        if (src->offset)
            add_number(printer, "", src->offset);
        if (src->offset && src->indirect)
            add(printer, " + ");
    }
    while (open_brackets-- > 0)
        add(printer, "]");
}

static void add_swizzle(struct printer *printer, const struct sf_ir_instr *instr, const struct sf_ir_src *src)
{
    unsigned read = instr->op < SF_IR_OP_COUNT ? sf_ir_alu_read_mask(instr) : 0, length = 0;
    bool identity = true;

    for (unsigned i = 0; i < SF_IR_MAX_COMPONENTS; i++) {
        if (read >> i & 1 || src->swizzle[i] >= SF_IR_MAX_COMPONENTS)
            length = i + 1;
    }
    for (unsigned i = 0; i < length; i++)
        identity &= src->swizzle[i] == i;
    if (length == 0 || (identity && length == sf_ir_src_components(src)))
        return;
    add(printer, ".");
    for (unsigned i = 0; i < length; i++)
        sf_text_char(&printer->text, SF_IR_SWIZZLE_LETTERS[SF_MIN(src->swizzle[i], 9)]);
}

static void add_stated_type(struct printer *printer, const struct sf_ir_type *type, const struct sf_ir_type *implied)
{
    if (type != implied) {
        add(printer, "<");
        add_type(printer, type);
        add(printer, ">");
    }
}

static void add_deref(struct printer *printer, const struct sf_ir_deref *deref)
{
    const struct sf_ir_type *type = deref->root_type;

    if (deref->variable)
        add_number(printer, "@", deref->variable->index);
    else
        add(printer, "@null");
    add_stated_type(printer, type, deref->variable ? deref->variable->type : NULL);
    add_damage(printer, deref->damage);
    for (uint32_t i = 0; i < deref->step_count; i++) {
        const struct sf_ir_step *step = &deref->steps[i];

        add(printer, step->kind == SF_IR_STEP_MEMBER ? "." : "[");
        if (step->index || !step->indirect)
            add_number(printer, "", step->index);
        if (step->indirect) {
            add(printer, step->index ? " + " : "");
            add_src(printer, step->indirect);
        }
        add(printer, step->kind == SF_IR_STEP_MEMBER ? "" : "]");
        add_stated_type(printer, step->type, sf_ir_implied_step_type(type, step));
        add_damage(printer, step->damage);
        type = step->type;
    }
}

static void add_operands(struct printer *printer, const struct sf_ir_instr *instr)
{
    const char *separator = " ";

    for (uint32_t i = 0; i < instr->deref_count; i++, separator = ", ") {
        add(printer,
            instr->kind == SF_IR_CALL && instr->has_result && i + 1 == instr->deref_count ? " -> " : separator);
        add_deref(printer, &instr->derefs[i]);
    }
    for (uint32_t i = 0; i < instr->src_count; i++, separator = ", ") {
        const struct sf_ir_src *src = &instr->srcs[i];

        add(printer, separator);
        if (instr->kind == SF_IR_PHI)
            add_block_name(printer, src->predecessor);
        else if (instr->kind == SF_IR_TEX)
            add(printer, sf_ir_role_words[src->role % SF_IR_ROLE_COUNT]);
        if (instr->kind == SF_IR_PHI || instr->kind == SF_IR_TEX)
            add(printer, ": ");
        add_src(printer, src);
        if (instr->kind == SF_IR_ALU)
            add_swizzle(printer, instr, src);
    }
}

static void add_indices(struct printer *printer, const struct sf_ir_instr *instr)
{
    unsigned carried = instr->op < SF_IR_INTRINSIC_COUNT ? sf_ir_intrinsics[instr->op].indices : 0;

    if (instr->components != sf_ir_implied_components(instr))
        add_number(printer, " components=", instr->components);
    for (unsigned i = 0; carried >> i; i++) {
        uint32_t value = instr->indices[i];

        if (!(carried >> i & 1) || (i == SF_IR_INDEX_WRITE_MASK && value == sf_ir_implied_write_mask(instr)) ||
            (i >= SF_IR_INDEX_ACCESS && value == 0))
            continue;
        add(printer, " ");
        add(printer, sf_ir_index_words[i]);
        add(printer, "=");
        if (i == SF_IR_INDEX_ATOMIC && value < SF_IR_ATOMIC_COUNT)
            add(printer, sf_ir_atomic_words[value]);
        else if (i == SF_IR_INDEX_COMBINE && value < SF_IR_OP_COUNT)
            add(printer, sf_ir_ops[value].name);
        else
            add_number(printer, "", value);
    }
}

static void add_constant(struct printer *printer, const struct sf_ir_instr *instr)
{
    for (unsigned i = 0; i < SF_MIN(sf_ir_dest_components(instr), SF_IR_MAX_COMPONENTS); i++) {
        add(printer, i ? ", " : " ");
        if (instr->constant[i] < 1024)
            add_number(printer, "", instr->constant[i]);
        else
            sf_text_printf(&printer->text, "0x%llx", (unsigned long long)instr->constant[i]);
    }
}

static void print_instr(struct printer *printer, const struct sf_ir_instr *instr, unsigned depth)
{
    const char *name = sf_ir_opcode_name(instr->kind, instr->op);

    start_line(printer, depth);
    if (instr->dest_kind == SF_IR_DEST_SSA) {
        add_number(printer, "%", instr->value.index);
        add_shape(printer, instr->value.bit_size, instr->value.components);
        add_damage(printer, instr->value.damage);
        printer->past_limits |= instr->value.index >= printer->shader->value_limit;
    } else if (instr->dest_kind == SF_IR_DEST_REGISTER) {
        add_src(printer, instr->dest_reg);
    }
    add(printer, instr->dest_kind == SF_IR_DEST_NONE ? "" : " = ");
    if (name)
        add(printer, name);
    else
        sf_text_printf(&printer->text, "%s(%u)", sf_ir_kind_words[instr->kind % SF_IR_INSTR_KIND_COUNT], instr->op);
    add_flags(&printer->text, ".", sf_ir_alu_flag_words, instr->kind == SF_IR_ALU ? instr->flags : 0);
    add_damage(printer, instr->damage);
    if (instr->kind == SF_IR_CALL && instr->callee)
        add_number(printer, " f", instr->callee->index);
    else if (instr->kind == SF_IR_CALL)
        add(printer, " null");
    else if (instr->kind == SF_IR_CONST)
        add_constant(printer, instr);
    add_operands(printer, instr);
    if (instr->kind == SF_IR_ALU && instr->write_mask != sf_ir_implied_write_mask(instr))
        add_number(printer, " write_mask=", instr->write_mask);
    else if (instr->kind == SF_IR_INTRINSIC)
        add_indices(printer, instr);
    add(printer, "\n");
}

static void print_block(struct printer *printer, const struct sf_ir_node *block, unsigned depth)
{
    start_line(printer, depth - 1);
    add_block_name(printer, block);
    add_damage(printer, block->damage);
    add(printer, ":");
    for (unsigned i = 0; block->stated_successors && i < 2; i++) {
        add(printer, i ? ", " : " -> ");
        add_block_name(printer, block->stated_successors[i]);
    }
    add(printer, "\n");
    sf_ir_for_instrs (instr, block)
        print_instr(printer, instr, depth);
}

static void print_list(struct printer *printer, const struct sf_ir_list *list, unsigned depth)
{
    for (const struct sf_ir_node *node = list->first; node; node = node->next) {
        if (node->kind == SF_IR_BLOCK) {
            print_block(printer, node, depth);
            continue;
        }
        start_line(printer, depth);
        add(printer, node->kind == SF_IR_IF ? "if" : "loop");
        add_damage(printer, node->damage);
        if (node->kind == SF_IR_IF) {
            add(printer, " ");
            add_src(printer, &node->condition);
        }
        add(printer, " {\n");
        print_list(printer, &node->lists[0], depth + 2);
        if (node->kind == SF_IR_IF) {
            start_line(printer, depth);
            add(printer, "} else {\n");
            print_list(printer, &node->lists[1], depth + 2);
        }
        start_line(printer, depth);
        add(printer, "}\n");
    }
}

static void print_variable(struct printer *printer, const char *keyword, const struct sf_ir_variable *variable)
{
    start_line(printer, printer->body != NULL);
    add(printer, keyword);
    add_number(printer, " @", variable->index);
    add_name(printer, variable->name);
    add(printer, ": ");
    add_type(printer, variable->type);
    add_flags(&printer->text, " ", sf_ir_mode_words, variable->mode);
    add(printer, variable->compact ? " compact" : "");
    add(printer, variable->patch ? " patch" : "");
    for (const struct sf_ir_field *field = sf_ir_variable_fields; field->word; field++) {
        uint32_t value;

        memcpy(&value, (const char *)variable + field->offset, sizeof value);
        if (value != (uint32_t)SF_IR_UNSET)
            sf_text_printf(&printer->text, " %s=%u", field->word, value);
    }
    add(printer, "\n");
}

static void print_declarations(struct printer *printer, const sf_ir_variable_vec *variables,
                               const sf_ir_register_vec *registers)
{
    sf_vec_for (variable, variables)
        print_variable(printer, "var", *variable);
    sf_vec_for (item, registers) {
        const struct sf_ir_register *reg = *item;

        start_line(printer, printer->body != NULL);
        add_number(printer, "reg r", reg->index);
        add_shape(printer, reg->bit_size, reg->components);
        add_damage(printer, reg->damage);
        if (reg->array_length)
            add_number(printer, " length=", reg->array_length);
        add(printer, reg->global ? " global" : "");
        add(printer, reg->packed ? " packed\n" : "\n");
        printer->past_limits |= reg->index >= printer->shader->register_limit;
    }
}

static void print_function(struct printer *printer, const struct sf_ir_function *function)
{
    const struct sf_ir_body *body = function->body;

    add_number(printer, "\nfunction f", function->index);
    add_name(printer, function->name);
    add(printer, " (");
    for (uint32_t i = 0; i < function->param_types.count; i++) {
        add(printer, i ? ", " : "");
        add_type(printer, function->param_types.data[i]);
    }
    add(printer, ")");
    if (function->return_type) {
        add(printer, " -> ");
        add_type(printer, function->return_type);
    }
    if (!body) {
        add(printer, "\n");
        return;
    }
    add(printer, " {");
    add_damage(printer, body->damage);
    add(printer, "\n");
    printer->body = body;
    sf_vec_for (param, &body->params)
        print_variable(printer, "param", *param);
    if (body->result)
        print_variable(printer, "result", body->result);
    print_declarations(printer, &body->locals, &body->registers);
    print_list(printer, &body->nodes, 1);
    if (body->end_block->first || body->end_block->stated_successors || body->end_block->damage)
        print_block(printer, body->end_block, 1);
    add(printer, "}\n");
}

static void print_header(struct sf_text *text, const struct sf_ir_shader *shader)
{
    const uint32_t *size = shader->workgroup_size;

    sf_text_printf(text, SF_IR_MAGIC " %d\nstage %s\n", SF_IR_FORMAT_VERSION, sf_ir_stage_words[shader->stage]);
    if (size[0] != 1 || size[1] != 1 || size[2] != 1)
        sf_text_printf(text, "workgroup %u, %u, %u\n", size[0], size[1], size[2]);
    for (const struct sf_ir_field *field = sf_ir_control_fields; field->word; field++) {
        uint8_t sizes = ((const uint8_t *)&shader->float_controls)[field->offset] & (16 | 32 | 64);

        if (sizes)
            sf_text_printf(text, "floats %s%s%s%s\n", field->word, sizes & 16 ? " 16" : "", sizes & 32 ? " 32" : "",
                           sizes & 64 ? " 64" : "");
    }
    if (shader->entry)
        sf_text_printf(text, "entry f%u\n", shader->entry->index);
}

struct sf_bytes sf_ir_print(struct sf_arena *arena, const struct sf_ir_shader *shader)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct printer printer = {shader, .scratch = &scratch, .text.arena = &scratch, .declarations.arena = &scratch};
    struct sf_text whole = {.arena = arena};

    print_declarations(&printer, &shader->variables, &shader->registers);
    sf_vec_for (function, &shader->functions)
        print_function(&printer, *function);

    print_header(&whole, shader);
    if (printer.past_limits)
        sf_text_printf(&whole, "limits values=%u registers=%u\n", shader->value_limit, shader->register_limit);
    sf_text_append(&whole, sf_text_string(&printer.declarations), printer.declarations.count);
    sf_text_append(&whole, sf_text_string(&printer.text), printer.text.count);
    sf_arena_reset(&scratch);
    return sf_text_bytes(&whole);
}
