/* Drives the validator, and checks what every instruction has in common: a known kind and operation, a link to its
 * block, and the operands and destination that the operation calls for. */
#include "core/ir/validate.h"

#include "core/ir/rules/checker.h"
#include "core/ir/text/names.h"

SF_PRINTF(4, 0)
static void add_diagnostic(struct sf_ir_checker *checker, enum sf_ir_rule rule, bool unsupported, const char *format,
                           va_list arguments)
{
    bool wants_text = sf_report_wants_text(checker->report);
    struct sf_diagnostic *diagnostic =
        sf_report_add(checker->report, &sf_ir_rules[rule], unsupported, format, arguments);

    diagnostic->line = checker->line;
    diagnostic->position = checker->position;
    if (wants_text && checker->position && !checker->line)
        diagnostic->where = sf_printf(checker->report->arena, "instruction %u", checker->position);
}

void sf_ir_breach(struct sf_ir_checker *checker, enum sf_ir_rule rule, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_diagnostic(checker, rule, false, format, arguments);
    va_end(arguments);
}

void sf_ir_leave_unchecked(struct sf_ir_checker *checker, enum sf_ir_rule rule, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_diagnostic(checker, rule, true, format, arguments);
    va_end(arguments);
}

struct sf_ir_declared *sf_ir_declare(struct sf_ir_checker *checker, const void *object, const struct sf_ir_body *body)
{
    sf_vec_push(checker->scratch, &checker->declared, (struct sf_ir_declared){body});
    sf_map_set(checker->scratch, &checker->by_address, (uintptr_t)object, checker->declared.count);
    return &sf_vec_last(&checker->declared);
}

struct sf_ir_declared *sf_ir_find_declared(const struct sf_ir_checker *checker, const void *object)
{
    uint64_t found = sf_map_get(&checker->by_address, (uintptr_t)object);

    return found ? &checker->declared.data[found - 1] : NULL;
}

uint32_t sf_ir_find_place(const struct sf_ir_checker *checker, const struct sf_ir_node *node)
{
    return (uint32_t)sf_map_get(&checker->by_address, (uintptr_t)node) - 1;
}

bool sf_ir_take_number(struct sf_ir_checker *checker, char prefix, uint32_t number)
{
    return sf_map_add(checker->scratch, &checker->numbers, sf_pair((uint8_t)prefix, number));
}

const char *sf_ir_describe_type(struct sf_ir_checker *checker, const struct sf_ir_type *type)
{
    static const char *const kinds[] = {"", "a matrix", "an array", "a struct", "an image", "a sampler"};

    if (!type)
        return "void";
    if (type->name)
        return type->name;
    if (type->kind >= SF_IR_TYPE_IMAGE)
        return kinds[type->kind];
    if (type->kind != SF_IR_TYPE_VECTOR)
        return sf_printf(checker->scratch, "%s of %u", kinds[type->kind], type->length);

    const char *scalar = sf_printf(checker->scratch, "%c%u", SF_IR_BASE_LETTERS[type->base], type->bit_size);

    return type->length == 1 ? scalar : sf_printf(checker->scratch, "%sx%u", scalar, type->length);
}

const char *sf_ir_describe_function(struct sf_ir_checker *checker, const struct sf_ir_function *function)
{
    return function->nir ? function->name : sf_printf(checker->scratch, "f%u", function->index);
}

/* Returns whether the types that its derefs reach can be trusted. */
static bool check_operands(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    bool typed = true;

    for (uint32_t i = 0; i < instr->src_count; i++)
        sf_ir_check_src(checker, &instr->srcs[i], SF_IR_READ);
    for (uint32_t i = 0; i < instr->deref_count; i++)
        typed &= sf_ir_check_deref(checker, &instr->derefs[i]);
    if (instr->dest_kind == SF_IR_DEST_REGISTER)
        sf_ir_check_src(checker, instr->dest_reg, SF_IR_WRITE);
    return typed;
}

bool sf_ir_check_destination(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, const char *name,
                             bool gives_result)
{
    return REQUIRE(checker, gives_result == (instr->dest_kind != SF_IR_DEST_NONE), INSTR_DESTINATION,
                   gives_result ? "has no destination, but %s gives a result" : "has a destination, but %s has none",
                   name);
}

static bool check_form(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, const char *name)
{
    uint32_t srcs = 0, derefs = 0;
    bool gives_result = instr->kind != SF_IR_CALL && instr->kind != SF_IR_JUMP;
    bool sound = true;

    if (instr->kind == SF_IR_ALU) {
        srcs = sf_ir_ops[instr->op].source_count;
    } else if (instr->kind == SF_IR_INTRINSIC) {
        srcs = sf_ir_intrinsic_source_count(instr->op);
        derefs = sf_ir_intrinsics[instr->op].deref_count;
        gives_result = sf_ir_intrinsics[instr->op].result.components != 0;
    } else if (instr->kind == SF_IR_TEX || instr->kind == SF_IR_PHI) {
        srcs = instr->src_count;
        derefs = instr->kind == SF_IR_PHI ? 0 : instr->deref_count == 2 ? 2 : 1;
    } else if (instr->kind == SF_IR_CALL) {
        derefs = SF_MAX(instr->deref_count, instr->has_result);
    }
    sound &= REQUIRE(checker, instr->src_count == srcs && instr->deref_count == derefs, INSTR_OPERAND_COUNT,
                     "has %u sources and %u derefs, but %s takes %u and %u", instr->src_count, instr->deref_count, name,
                     srcs, derefs);
    sound &= sf_ir_check_destination(checker, instr, name, gives_result);
    if (instr->kind == SF_IR_CONST || instr->kind == SF_IR_UNDEF)
        CHECK(checker, instr->dest_kind != SF_IR_DEST_REGISTER, INSTR_DESTINATION,
              "writes a register, but %s must define a value", name);
    return sound;
}

static void check_instr(struct sf_ir_checker *checker, const struct sf_ir_node *block, const struct sf_ir_instr *instr)
{
    const char *name = sf_ir_opcode_name(instr->kind, instr->op);
    bool typed = check_operands(checker, instr);

    CHECK(checker, instr->block == block, INSTR_BLOCK, "does not point back to b%u, which holds it", block->index);
    if (instr->nir) {
        if (typed)
            sf_nir_check_instr(checker, instr);
        return;
    }
    if (!REQUIRE(checker, instr->kind < SF_IR_INSTR_KIND_COUNT, INSTR_KIND, "is of unknown kind %u", instr->kind) ||
        !REQUIRE(checker, name, INSTR_OPCODE, "%u is no %s operation", instr->op, sf_ir_kind_words[instr->kind]) ||
        !check_form(checker, instr, name) || !typed)
        return;

    switch (instr->kind) {
    case SF_IR_ALU:
        sf_ir_check_alu(checker, instr);
        break;
    case SF_IR_INTRINSIC:
        sf_ir_check_intrinsic(checker, instr);
        break;
    case SF_IR_TEX:
        sf_ir_check_tex(checker, instr);
        break;
    case SF_IR_CALL:
        sf_ir_check_call(checker, instr);
        break;
    case SF_IR_PHI:
        sf_ir_check_phi(checker, instr);
        break;
    case SF_IR_JUMP:
        sf_ir_check_jump(checker, instr);
        break;
    default:
        break;
    }
}

void sf_ir_validate(const struct sf_ir_shader *shader, struct sf_report *report)
{
    struct sf_arena scratch = {.heap = report->arena->heap};
    struct sf_ir_checker checker = {shader, report, &scratch};

    sf_ir_check_declarations(&checker);
    sf_ir_survey_trees(&checker);
    for (checker.place = 0; checker.place < checker.places.count; checker.place++) {
        const struct sf_ir_place *place = &checker.places.data[checker.place];

        checker.instr = NULL;
        checker.line = place->node->line;
        checker.position = 0;
        sf_ir_check_node(&checker);
        checker.position = place->first_position;
        sf_ir_for_instrs (instr, place->node) {
            checker.instr = instr;
            checker.line = instr->line;
            check_instr(&checker, place->node, instr);
            checker.position++;
        }
    }
    sf_ir_check_recursion(&checker);
    sf_ir_check_use_lists(&checker);
    sf_arena_reset(&scratch);
}
