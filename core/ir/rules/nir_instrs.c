/* The instructions of Mesa's NIR that differ in form from ours: derefs that are values, texture sources with roles by
 * name, and calls that pass values. An unknown operation is reported as unchecked. */
#include "core/ir/rules/checker.h"

static void report_unknown(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const char *name = instr->nir->name;

    if (sf_map_add(checker->scratch, &checker->unknown_names, sf_hash(sf_bytes_of(name))))
        sf_ir_leave_unchecked(checker, SF_IR_RULE_INSTR_OPCODE,
                              "%s is no operation that shadefray knows in this form, so only its sources were checked",
                              name);
}

const struct sf_nir_instr *sf_nir_require_deref(struct sf_ir_checker *checker, const struct sf_ir_src *src)
{
    const struct sf_ir_instr *deref = src->ssa->parent;

    /* A value with no definition is reported already. */
    if (deref->dest_kind != SF_IR_DEST_SSA ||
        !REQUIRE(checker, deref->kind == SF_IR_DEREF, DEREF_VARIABLE, "%%%u is no deref", src->ssa->index))
        return NULL;
    return deref->nir;
}

static void check_pointer_shapes(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_value *value = &instr->value, *parent = instr->srcs[0].ssa;

    if (!sf_ir_dest_has_shape(checker, instr))
        return;
    CHECK(checker,
          !sf_ir_has_shape(checker, &instr->srcs[0]) ||
              (value->components == parent->components && value->bit_size == parent->bit_size),
          DEREF_POINTER, "is a pointer of %ux%u bits, but its parent is one of %ux%u", value->bit_size,
          value->components, parent->bit_size, parent->components);
    if (instr->src_count > 1 && sf_ir_has_shape(checker, &instr->srcs[1]))
        CHECK(checker, instr->srcs[1].ssa->components == 1 && instr->srcs[1].ssa->bit_size == value->bit_size,
              DEREF_POINTER, "the index is %ux%u bits, but must be one component of %u", instr->srcs[1].ssa->bit_size,
              instr->srcs[1].ssa->components, value->bit_size);
}

/* A print does not give a struct's members, and may rename it from one line to the next. */
bool sf_nir_may_be_same(const struct sf_ir_type *a, const struct sf_ir_type *b)
{
    for (; a != b && a->kind == SF_IR_TYPE_ARRAY && b->kind == a->kind && a->length == b->length; b = b->element)
        a = a->element;
    return a == b || (a->name && b->name);
}

static void check_step_type(struct sf_ir_checker *checker, const struct sf_ir_instr *instr,
                            const struct sf_ir_type *parent)
{
    const struct sf_ir_type *type = instr->nir->type, *element = sf_ir_element_type(parent);

    if (sf_nir_is_named(instr, "deref_struct"))
        CHECK(checker, parent->name, DEREF_MEMBER_TYPE, "%s has no members", sf_ir_describe_type(checker, parent));
    else if (!sf_nir_is_named(instr, "deref_array"))
        return;
    else if (parent->name)
        sf_ir_leave_unchecked(checker, SF_IR_RULE_DEREF_ELEMENT_TYPE, "%s is not known to have elements", parent->name);
    else if (REQUIRE(checker, element, DEREF_ELEMENT_TYPE, "%s has no elements", sf_ir_describe_type(checker, parent)))
        CHECK(checker, sf_nir_may_be_same(type, element), DEREF_ELEMENT_TYPE, "takes an element for %s, but it is %s",
              sf_ir_describe_type(checker, type), sf_ir_describe_type(checker, element));
}

/* A cast may make a pointer of any value, so it has no rule. */
static void check_deref(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const char *modes = instr->deref_count ? instr->derefs[0].variable->nir->mode : NULL;
    const struct sf_nir_instr *parent = NULL;

    if (instr->src_count && !sf_nir_is_named(instr, "deref_cast"))
        parent = sf_nir_require_deref(checker, &instr->srcs[0]);
    if (parent) {
        modes = parent->modes;
        check_pointer_shapes(checker, instr);
        check_step_type(checker, instr, parent->type);
    }
    /* The printer has no name for some modes. */
    if (modes && *instr->nir->modes)
        CHECK(checker, strcmp(modes, instr->nir->modes) == 0, DEREF_MODE, "has the mode %s, but its %s has %s",
              instr->nir->modes, parent ? "parent" : "variable", modes);
}

/* The word in ` (coord), `, which follows the source. */
static struct sf_bytes role_of(const struct sf_ir_instr *instr, uint32_t source)
{
    const char *piece = instr->nir->pieces[source + 1], *role = piece + strspn(piece, " (");

    return (struct sf_bytes){(const uint8_t *)role, strcspn(role, ")")};
}

static const struct sf_ir_src *source_in_role(const struct sf_ir_instr *instr, const char *role)
{
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (sf_bytes_equal(role_of(instr, i), sf_bytes_of(role)))
            return &instr->srcs[i];
    }
    return NULL;
}

static void check_tex_shapes(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    static const char *const scalar_roles[] = {"projector", "comparator", "bias", "lod", "min_lod", "ms_index"};
    static const char *const deref_roles[] = {"texture_deref", "sampler_deref"};

    for (size_t i = 0; i < SF_COUNT(scalar_roles); i++) {
        const struct sf_ir_src *src = source_in_role(instr, scalar_roles[i]);

        CHECK(checker, !src || !sf_ir_has_shape(checker, src) || src->ssa->components == 1, TEX_SHAPE,
              "the `%s` source has %u components, but needs 1", scalar_roles[i], src->ssa->components);
    }
    for (size_t i = 0; i < SF_COUNT(deref_roles); i++) {
        const struct sf_ir_src *src = source_in_role(instr, deref_roles[i]);
        const struct sf_nir_instr *deref = src ? sf_nir_require_deref(checker, src) : NULL;

        CHECK(checker, !deref || deref->type->name, TEX_DEREF_TYPE, "`%s` reaches %s, which is no image or sampler",
              deref_roles[i], sf_ir_describe_type(checker, deref->type));
    }
    CHECK(checker, !sf_ir_dest_has_shape(checker, instr) || instr->value.bit_size == instr->nir->type->bit_size,
          TEX_SHAPE, "the result has %u bits, but its type has %u", instr->value.bit_size, instr->nir->type->bit_size);
}

static void check_tex(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, const struct sf_nir_tex_op *op)
{
    struct sf_map seen = {0};

    for (uint32_t i = 0; i < instr->src_count; i++) {
        struct sf_bytes role = role_of(instr, i);

        CHECK(checker, sf_map_add(checker->scratch, &seen, sf_hash(role)), TEX_DUPLICATE_SOURCE,
              "has a second `%.*s` source", (int)role.size, role.data);
    }
    /* A back end may pack any of them into sources of its own. */
    for (const char *const *role = op->required_roles; *role && !source_in_role(instr, "backend1"); role++)
        CHECK(checker, source_in_role(instr, *role), TEX_MISSING_SOURCE, "has no `%s` source, which %s needs", *role,
              op->name);
    check_tex_shapes(checker, instr);
}

static void check_call(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_function *callee = instr->callee;
    uint32_t first = instr->src_count && strstr(instr->nir->pieces[0], " (indirect ");

    if (!REQUIRE(checker, callee, CALL_CALLEE, "calls no function of this shader"))
        return;
    if (!callee->nir->shows_params) {
        sf_ir_leave_unchecked(checker, SF_IR_RULE_CALL_ARGUMENT_TYPE, "the parameters of %s are not printed",
                              callee->name);
        return;
    }
    if (!REQUIRE(checker, instr->src_count - first == callee->param_types.count, CALL_ARGUMENT_COUNT,
                 "passes %u arguments, but %s takes %u", instr->src_count - first, callee->name,
                 callee->param_types.count))
        return;
    for (uint32_t i = 0; i < callee->param_types.count; i++) {
        const struct sf_ir_src *src = &instr->srcs[first + i];
        const struct sf_ir_type *type = callee->param_types.data[i];

        CHECK(checker,
              !sf_ir_has_shape(checker, src) ||
                  (src->ssa->components == type->length && src->ssa->bit_size == type->bit_size),
              CALL_ARGUMENT_TYPE, "argument %u is %ux%u bits, but its parameter is %ux%u", i, src->ssa->bit_size,
              src->ssa->components, type->bit_size, type->length);
    }
}

static bool is_known(const struct sf_ir_instr *instr)
{
    if (instr->kind == SF_IR_TEX)
        return sf_nir_find_tex_op(instr->nir->name);
    return instr->nir->alu || instr->nir->intrinsic || (instr->kind != SF_IR_ALU && instr->kind != SF_IR_INTRINSIC);
}

static bool check_form(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_nir_instr *nir = instr->nir;
    bool gives_result = instr->kind != SF_IR_CALL && instr->kind != SF_IR_JUMP;
    uint32_t srcs = nir->alu ? nir->alu->source_count : instr->src_count;

    if (nir->intrinsic) {
        gives_result = nir->intrinsic->result_components != SF_NIR_NONE;
        srcs = nir->intrinsic->source_count;
    }
    if (instr->kind == SF_IR_CONST && sf_ir_dest_has_shape(checker, instr))
        CHECK(checker, nir->constant_count == instr->value.components, INSTR_OPERAND_COUNT,
              "has %u values for %u components", nir->constant_count, instr->value.components);

    bool counted = REQUIRE(checker, instr->src_count == srcs, INSTR_OPERAND_COUNT, "has %u sources, but %s takes %u",
                           instr->src_count, nir->name, srcs);

    return sf_ir_check_destination(checker, instr, nir->name, gives_result) && counted;
}

void sf_nir_check_instr(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    if (instr->kind == SF_IR_ALU)
        sf_nir_check_alu_sources(checker, instr);
    if (!is_known(instr)) {
        report_unknown(checker, instr);
        return;
    }
    if (!check_form(checker, instr))
        return;

    switch (instr->kind) {
    case SF_IR_ALU:
        sf_ir_check_alu(checker, instr);
        break;
    case SF_IR_INTRINSIC:
        sf_nir_check_intrinsic(checker, instr);
        break;
    case SF_IR_DEREF:
        check_deref(checker, instr);
        break;
    case SF_IR_TEX:
        check_tex(checker, instr, sf_nir_find_tex_op(instr->nir->name));
        break;
    case SF_IR_CALL:
        check_call(checker, instr);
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
