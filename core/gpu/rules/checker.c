/* The rule catalogue, reporting, and the expectations that most rules are made of. */
#include "core/gpu/rules/checker.h"

#include <stdio.h>

#define SOURCE_ACO "Mesa: the IR of ACO"
#define SOURCE_ISA "AMD: GCN and RDNA instruction set architecture"
#define SOURCE_TEXT "docs/gpu-ir.md"
#define RULE_ENTRY(name, id, statement, source) {"gpu." id, statement, SOURCE_##source},

const struct sf_rule sf_gpu_rules[SF_GPU_RULE_COUNT] = {SF_GPU_RULES(RULE_ENTRY)};

static void place(struct sf_gpu_checker *checker, struct sf_diagnostic *diagnostic)
{
    if (checker->instr)
        sf_report_at_line(checker->report, diagnostic, checker->instr->line, checker->instr->source);
    else if (checker->block)
        sf_report_at_line(checker->report, diagnostic, checker->block->line, checker->block->source);
    else
        sf_report_at_line(checker->report, diagnostic, checker->program->line, (struct sf_bytes){0});
}

void sf_gpu_fail(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const char *format, ...)
{
    va_list arguments;

    checker->breaches++;
    if (checker->trying)
        return;
    va_start(arguments, format);
    place(checker, sf_report_add(checker->report, &sf_gpu_rules[rule], false, format, arguments));
    va_end(arguments);
}

void sf_gpu_unsupported(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    place(checker, sf_report_add(checker->report, &sf_gpu_rules[rule], true, format, arguments));
    va_end(arguments);
}

const char *sf_gpu_name_of(struct sf_gpu_checker *checker, const struct sf_gpu_value *value)
{
    const struct sf_gpu_instr *instr = checker->instr;

    if (checker->trying || !sf_report_wants_text(checker->report))
        return "a value";

    size_t index = ((uintptr_t)value - (uintptr_t)instr->definitions.data) / sizeof *value;

    if (index < instr->definitions.count)
        snprintf(checker->name, sizeof checker->name, "definition %u", (unsigned)index);
    else
        snprintf(checker->name, sizeof checker->name, "operand %u", (unsigned)(value - instr->operands.data));
    return checker->name;
}

bool sf_gpu_may_have_bytes(const struct sf_gpu_value *value, unsigned bytes)
{
    if (value->widths)
        return (bytes & (bytes - 1)) == 0 && (value->widths & bytes);
    return !value->rc.bytes || value->rc.bytes == bytes;
}

bool sf_gpu_may_have_dwords(const struct sf_gpu_value *value, unsigned dwords)
{
    if (value->widths)
        return value->widths & (dwords == 1 ? 1 | 2 | 4 : dwords == 2 ? 8 : 0);
    return !value->rc.bytes || sf_gpu_dwords(value) == dwords;
}

static const char *describe_kinds(unsigned kinds)
{
    switch (kinds) {
    case VGPR:
        return "a VGPR";
    case SGPR:
        return "an SGPR";
    case INLINE:
        return "an inline constant";
    case LITERAL:
        return "a literal";
    case CONSTANT:
        return "a constant";
    case SGPR | VGPR:
        return "a register";
    case SGPR | INLINE:
        return "an SGPR or an inline constant";
    case SGPR | CONSTANT:
        return "an SGPR or a constant";
    default:
        return kinds & SGPR ? "a register or an inline constant" : "a VGPR or a constant";
    }
}

bool sf_gpu_expect(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                   unsigned kinds)
{
    unsigned kind = sf_gpu_kind_of(value);

    if (kind & kinds)
        return true;
    sf_gpu_fail(checker, rule, "%s is %s, but %s needs %s there", sf_gpu_name_of(checker, value), describe_kinds(kind),
                checker->instr->opcode->name, describe_kinds(kinds & ANY_KIND));
    return false;
}

bool sf_gpu_expect_dwords(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                          unsigned dwords)
{
    if (sf_gpu_is_constant(value) || sf_gpu_may_have_dwords(value, dwords))
        return true;
    sf_gpu_fail(checker, rule, "%s has %u bits, but %s needs %u there", sf_gpu_name_of(checker, value),
                value->rc.bytes * 8u, checker->instr->opcode->name, dwords * 32);
    return false;
}

bool sf_gpu_expect_registers(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                             unsigned kind, unsigned dwords)
{
    return sf_gpu_expect(checker, rule, value, kind) && sf_gpu_expect_dwords(checker, rule, value, dwords);
}

bool sf_gpu_expect_at(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                      unsigned number)
{
    if (sf_gpu_is_at(value, number) && !sf_gpu_is_vgpr(value))
        return true;
    sf_gpu_fail(checker, rule, "%s must be fixed to %s", sf_gpu_name_of(checker, value),
                number == SF_GPU_REG_SCC    ? "scc"
                : number == SF_GPU_REG_VCC  ? "vcc"
                : number == SF_GPU_REG_M0   ? "m0"
                : number == SF_GPU_REG_NULL ? "null"
                                            : "exec");
    return false;
}

static bool expect_count(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const char *noun, uint32_t count,
                         unsigned least, unsigned most)
{
    if (count >= least && (count <= most || most == SF_GPU_ANY_COUNT))
        return true;
    sf_gpu_fail(checker, rule, "has %u %s%s, but %s takes %s%u", count, noun, count == 1 ? "" : "s",
                checker->instr->opcode->name,
                least == most   ? ""
                : count < least ? "at least "
                                : "at most ",
                count < least ? least : most);
    return false;
}

bool sf_gpu_expect_counts(struct sf_gpu_checker *checker, unsigned least_definitions, unsigned most_definitions,
                          unsigned least_operands, unsigned most_operands)
{
    const struct sf_gpu_instr *instr = checker->instr;
    bool definitions_fit = expect_count(checker, RULE(DEFINITION_COUNT), "definition", instr->definitions.count,
                                        least_definitions, most_definitions);

    return expect_count(checker, RULE(OPERAND_COUNT), "operand", instr->operands.count, least_operands,
                        most_operands) &&
           definitions_fit;
}

void sf_gpu_expect_tied(struct sf_gpu_checker *checker, const struct sf_gpu_value *operand, uint32_t definition)
{
    const struct sf_gpu_register *read = &operand->reg, *written = &checker->instr->definitions.data[definition].reg;

    if (checker->program->allocated && read->bank && read->bank == written->bank && read->byte != written->byte)
        sf_gpu_fail(checker, RULE(OPERAND_TIED), "%s must be in the register of definition %u, which overwrites it",
                    sf_gpu_name_of(checker, operand), definition);
}

void sf_gpu_forbid_undef(struct sf_gpu_checker *checker, uint32_t first, uint32_t end)
{
    const struct sf_gpu_instr *instr = checker->instr;

    for (uint32_t i = first; i < SF_MIN(end, instr->operands.count); i++)
        if (instr->operands.data[i].kind == SF_GPU_UNDEF)
            sf_gpu_fail(checker, RULE(OPERAND_UNDEF), "operand %u is undef, but %s reads it", i, instr->opcode->name);
}

bool sf_gpu_is_special(const struct sf_gpu_value *value)
{
    return value->reg.bank == SF_GPU_SGPR && value->reg.byte >= SF_GPU_REG_M0 * 4 &&
           !sf_gpu_is_at(value, SF_GPU_REG_NULL);
}
