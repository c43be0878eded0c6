/* Reporting, and the questions about a module that are too long to be inline. */
#include "core/base/text.h"
#include "core/spirv/rules/phases.h"

static const uint32_t no_operands[8];
static const struct sf_spv_entry no_entry = {.name = "nothing"};

const struct inst sf_spv_nothing = {.operands = no_operands,
                                    .type = &sf_spv_nothing,
                                    .entry = &no_entry,
                                    .root = &sf_spv_nothing,
                                    .block = SF_NO_NODE,
                                    .element = &sf_spv_nothing};

const struct inst *sf_spv_high_id(const struct checker *checker, uint32_t id)
{
    uint64_t index = sf_map_get(&checker->high_ids, id);

    return index ? &checker->insts[index] : &sf_spv_nothing;
}

static uint32_t position_of(const struct checker *checker, const struct inst *inst)
{
    return inst && exists(inst) ? (uint32_t)(inst - checker->insts) : 0;
}

bool sf_spv_report(struct checker *checker, enum rule rule, const struct inst *inst, const char *vuid,
                   const char *format, ...)
{
    const struct sf_rule *entry = &sf_spirv_format.rules[rule];
    uint32_t position = position_of(checker, inst);
    va_list arguments;

    if (position) {
        if (inst->reported)
            return false;
        checker->insts[position].reported = checker->insts[position].broken = true;
    }
    va_start(arguments, format);
    struct sf_diagnostic *diagnostic = sf_report_add(checker->report, entry, false, format, arguments);
    va_end(arguments);
    diagnostic->position = position;
    if (checker->vulkan)
        diagnostic->vuid = vuid ? vuid : sf_starts_with(entry->source, "VUID-") ? entry->source : NULL;
    return false;
}

void sf_spv_unsupported(struct checker *checker, const struct inst *inst, const char *feature)
{
    if (sf_map_add(checker->arena, &checker->unsupported_seen, sf_hash(sf_bytes_of(feature))))
        sf_report_unsupported(checker->report, &sf_spirv_format.rules[RULE_UNSUPPORTED],
                              "the rules of %s are not implemented", feature)
            ->position = position_of(checker, inst);
}

static const char *describe_scalar(struct sf_arena *arena, const struct inst *type)
{
    if (is_int(type))
        return sf_printf(arena, "%u-bit %s integer", type->width, type->is_signed ? "signed" : "unsigned");
    if (is_float(type) && type->count > 1)
        return sf_spv_enumerant_name(SPV_KIND_FP_ENCODING, type->operands[1]);
    if (is_float(type))
        return sf_printf(arena, "%u-bit float", type->width);
    return is_bool(type) ? "boolean" : sf_printf(arena, "%s %%%u", name_of(type), type->id);
}

const char *sf_spv_describe(struct checker *checker, const struct inst *type)
{
    struct sf_arena *arena = checker->arena;
    const char *text;

    if (!sf_report_wants_text(checker->report))
        return "";
    if (!exists(type))
        return "no type";
    if (type->opcode == SPV_OP_TYPE_VOID)
        return "void";
    if (type->opcode == SPV_OP_TYPE_VECTOR)
        text = sf_printf(arena, "%u-component vector of %s", type->lanes, describe_scalar(arena, type->element));
    else if (type->opcode == SPV_OP_TYPE_MATRIX)
        text = sf_printf(arena, "%u-column, %u-row matrix of %s", type->lanes, type->element->lanes,
                         describe_scalar(arena, type->element->element));
    else if (type->opcode == SPV_OP_TYPE_POINTER)
        text = sf_printf(arena, "pointer to %s in %s", describe_scalar(arena, type->element),
                         storage_class_name(type->operands[0]));
    else
        text = describe_scalar(arena, type);
    return sf_printf(arena, "%s %s", text[0] == '8' || text[0] == 'O' ? "an" : "a", text);
}

const char *sf_spv_describe_models(struct checker *checker, uint32_t models)
{
    const struct sf_spv_table *table = &sf_spv_kinds[SPV_KIND_EXECUTION_MODEL].table;
    struct sf_text text = {.arena = checker->arena};

    for (uint32_t i = 0; i < table->count && sf_report_wants_text(checker->report); i++) {
        uint32_t bit = sf_spv_model_bit(table->entries[i].value);

        if (!(models & bit))
            continue;
        models &= ~bit;
        if (text.count)
            sf_text_add(&text, models ? ", " : " or ");
        sf_text_add(&text, table->entries[i].name);
    }
    return sf_text_string(&text);
}

/* Pairs wait on a list, since types may nest as deep as the module is long. */
bool sf_spv_logically_match(struct checker *checker, const struct inst *first, const struct inst *second)
{
    enum { MATCHES = 1, DIFFERS };
    uint64_t known = *memo_slot(checker, RULE_UNSUPPORTED, first->id, second->id);
    inst_vec pending = {0};
    struct sf_map seen = {0};
    bool matches = true;

    if (known)
        return known == MATCHES;
    sf_vec_append(checker->arena, &pending, ((const struct inst *[]){first, second}), 2);
    while (matches && pending.count) {
        const struct inst *right = sf_vec_pop(&pending), *left = sf_vec_pop(&pending);
        uint32_t parts = is_struct(left) ? left->count : 1;

        matches = left->opcode == right->opcode && left->count == right->count &&
                  (is_struct(left) || (left->opcode == SPV_OP_TYPE_ARRAY && left->operands[1] == right->operands[1]));
        for (uint32_t i = 0; matches && i < parts; i++) {
            if (left->operands[i] == right->operands[i] ||
                !sf_map_add(checker->arena, &seen, sf_pair(left->operands[i], right->operands[i])))
                continue;
            sf_vec_push(checker->arena, &pending, operand(checker, left, i));
            sf_vec_push(checker->arena, &pending, operand(checker, right, i));
        }
    }
    *memo_slot(checker, RULE_UNSUPPORTED, first->id, second->id) = matches ? MATCHES : DIFFERS;
    return matches;
}
