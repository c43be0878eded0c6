/* NIR's intrinsics have operands of exactly the shapes in their table, and indices that fit those. An access agrees
 * with the register or the deref that it goes through. */
#include <stdlib.h>

#include "core/ir/rules/checker.h"

enum { NO_SOURCE = -1 };

/* Intrinsics whose source `place` says where they load or store. `data` is NO_SOURCE for a load. */
static const struct access {
    const char *name;
    enum { REGISTER, REGISTER_ARRAY, VARIABLE, COPY } kind;
    int place, data;
} accesses[] = {
    {"load_reg", REGISTER, 0, NO_SOURCE},
    {"store_reg", REGISTER, 1, 0},
    {"load_reg_indirect", REGISTER_ARRAY, 0, NO_SOURCE},
    {"store_reg_indirect", REGISTER_ARRAY, 1, 0},
    {"load_deref", VARIABLE, 0, NO_SOURCE},
    {"store_deref", VARIABLE, 0, 1},
    {"interp_deref_at_centroid", VARIABLE, 0, NO_SOURCE},
    {"interp_deref_at_sample", VARIABLE, 0, NO_SOURCE},
    {"interp_deref_at_offset", VARIABLE, 0, NO_SOURCE},
    {"interp_deref_at_vertex", VARIABLE, 0, NO_SOURCE},
    {"deref_atomic", VARIABLE, 0, 1},
    {"deref_atomic_swap", VARIABLE, 0, 1},
    {"copy_deref", COPY, 0, 1},
};

/* What follows `name=` among the indices, or NULL. */
static const char *find_index(const struct sf_ir_instr *instr, const char *name)
{
    const char *indices = instr->nir->pieces[instr->src_count];

    for (const char *at = indices; (at = strstr(at, name)) != NULL; at++) {
        if (at > indices && strchr("( ", at[-1]) && at[strlen(name)] == '=')
            return at + strlen(name) + 1;
    }
    return NULL;
}

static unsigned long number_of(const struct sf_ir_instr *instr, const char *name)
{
    const char *text = find_index(instr, name);

    return text ? strtoul(text, NULL, 10) : 0;
}

/* The count that the operands with none of their own share, or 0. */
static unsigned check_components(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_nir_intrinsic *info = instr->nir->intrinsic;
    unsigned own = 0;

    if (sf_ir_dest_has_shape(checker, instr) && info->result_components == SF_NIR_OWN)
        own = instr->value.components;
    else if (sf_ir_dest_has_shape(checker, instr) && info->result_components != SF_NIR_ANY)
        CHECK(checker, instr->value.components == (uint8_t)info->result_components, INTRINSIC_RESULT_COMPONENTS,
              "writes %d components, but the destination has %u", info->result_components, instr->value.components);
    for (uint32_t i = 0; i < instr->src_count; i++) {
        unsigned components = instr->srcs[i].ssa->components;

        if (info->source_components[i] == SF_NIR_ANY || !sf_ir_has_shape(checker, &instr->srcs[i]))
            continue;
        if (info->source_components[i] == SF_NIR_OWN && !own)
            own = components;

        unsigned read = info->source_components[i] == SF_NIR_OWN ? own : (uint8_t)info->source_components[i];

        CHECK(checker, components == read, INTRINSIC_SOURCE_COMPONENTS,
              "reads %u components of source %u, which has %u", read, i, components);
    }
    return own;
}

static void check_result_size(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_nir_intrinsic *info = instr->nir->intrinsic;
    unsigned size = instr->value.bit_size;

    if (info->result_sizes)
        CHECK(checker, size & info->result_sizes, INTRINSIC_BIT_SIZE, "the result has %u bits, which %s never gives",
              size, info->name);
    else if (info->sized_like >= 0 && sf_ir_has_shape(checker, &instr->srcs[info->sized_like]))
        CHECK(checker, size == instr->srcs[info->sized_like].ssa->bit_size, INTRINSIC_BIT_SIZE,
              "the result has %u bits, but source %d has %u", size, info->sized_like,
              instr->srcs[info->sized_like].ssa->bit_size);
}

static void check_indices(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, unsigned components)
{
    const char *mask = find_index(instr, "wrmask");
    unsigned long multiple = number_of(instr, "align_mul"), offset = number_of(instr, "align_offset");

    if (mask && components) {
        size_t length = strcspn(mask, ",)");
        const char *letters = components > 4 ? "abcdefghijklmnop" : "xyzw";
        size_t known = 0;

        while (known < length && memchr(letters, mask[known], components))
            known++;
        CHECK(checker, known == length, INTRINSIC_WRITE_MASK, "has the write mask %.*s, but stores %u components",
              (int)length, mask, components);
    }
    /* A multiple of 0 states no alignment. */
    CHECK(checker, !multiple || ((multiple & (multiple - 1)) == 0 && offset < multiple), INTRINSIC_ALIGNMENT,
          "is aligned at %lu past a multiple of %lu", offset, multiple);
}

static void check_register_shape(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    unsigned long components = number_of(instr, "num_components"), bit_size = number_of(instr, "bit_size");

    CHECK(checker, components <= SF_NIR_MAX_COMPONENTS && sf_nir_is_vector_size(components), REGISTER_COMPONENTS,
          "declares %lu components, but may have 1 to 5, 8 or 16", components);
    CHECK(checker, bit_size == 1 || (bit_size <= 64 && sf_ir_is_bit_size(bit_size)), REGISTER_BIT_SIZE,
          "declares %lu bits, but may have 1, 8, 16, 32 or 64", bit_size);
}

/* `data` is NULL when its shape is broken. */
static void check_register_access(struct sf_ir_checker *checker, const struct sf_ir_instr *instr,
                                  const struct access *access, const struct sf_ir_value *data)
{
    const struct sf_ir_instr *reg = instr->srcs[access->place].ssa->parent;

    if (reg->dest_kind != SF_IR_DEST_SSA ||
        !REQUIRE(checker, reg->nir->intrinsic && sf_nir_is_named(reg, "decl_reg"), REGISTER_UNDECLARED,
                 "%%%u declares no register", reg->value.index))
        return;

    unsigned long length = number_of(reg, "num_array_elems"), base = number_of(instr, "base");

    if (access->kind == REGISTER_ARRAY)
        CHECK(checker, length, REGISTER_INDIRECT_ARRAY, "%%%u is indexed, but is no array", reg->value.index);
    else
        CHECK(checker, base < SF_MAX(length, 1), REGISTER_OFFSET, "accesses element %lu of %%%u, which has %lu", base,
              reg->value.index, SF_MAX(length, 1));
    if (!data)
        return;
    CHECK(checker, data->components == number_of(reg, "num_components"), INTRINSIC_VARIABLE_COMPONENTS,
          "accesses %u components of a register of %lu", data->components, number_of(reg, "num_components"));
    CHECK(checker, data->bit_size == number_of(reg, "bit_size"), INTRINSIC_BIT_SIZE,
          "accesses %u bits of a register of %lu", data->bit_size, number_of(reg, "bit_size"));
}

static bool is_read_only(const char *mode)
{
    static const char *const modes[] = {"shader_in", "uniform", "system", "constant", "ubo"};

    for (size_t i = 0; i < SF_COUNT(modes); i++) {
        if (strcmp(mode, modes[i]) == 0)
            return true;
    }
    return false;
}

static void check_variable_access(struct sf_ir_checker *checker, const struct sf_ir_instr *instr,
                                  const struct access *access, const struct sf_ir_value *data)
{
    const struct sf_nir_instr *deref = sf_nir_require_deref(checker, &instr->srcs[access->place]);
    const struct sf_nir_instr *from = access->kind == COPY ? sf_nir_require_deref(checker, &instr->srcs[1]) : NULL;

    if (!deref)
        return;

    const struct sf_ir_type *type = deref->type;

    CHECK(checker, access->data == NO_SOURCE || !is_read_only(deref->modes), INTRINSIC_READ_ONLY,
          "writes through a deref whose mode is %s", deref->modes);
    if (access->kind == COPY) {
        CHECK(checker, !from || sf_nir_may_be_same(type, from->type), INTRINSIC_COPY_TYPE,
              "copies %s to another type, %s", sf_ir_describe_type(checker, from->type),
              sf_ir_describe_type(checker, type));
    } else if (type->name) {
        sf_ir_leave_unchecked(checker, SF_IR_RULE_INTRINSIC_VARIABLE_TYPE, "%s is not known as a scalar or a vector",
                              type->name);
    } else if (REQUIRE(checker, sf_ir_is_vector(type), INTRINSIC_VARIABLE_TYPE,
                       "accesses %s, but needs a scalar or a vector", sf_ir_describe_type(checker, type)) &&
               data) {
        CHECK(checker, data->components == type->length, INTRINSIC_VARIABLE_COMPONENTS, "accesses %u components of %s",
              data->components, sf_ir_describe_type(checker, type));
        /* A Boolean is 32 bits once it is lowered, though its type stays. */
        CHECK(checker, data->bit_size == type->bit_size || (type->base == SF_IR_BOOL && data->bit_size == 32),
              INTRINSIC_BIT_SIZE, "accesses %u bits of %s", data->bit_size, sf_ir_describe_type(checker, type));
    }
}

static void check_access(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, const struct access *access)
{
    struct sf_ir_src data = {access->data == NO_SOURCE ? (struct sf_ir_value *)&instr->value
                                                       : instr->srcs[access->data].ssa};

    if (!sf_ir_has_shape(checker, &data))
        data.ssa = NULL;
    if (access->kind == REGISTER || access->kind == REGISTER_ARRAY)
        check_register_access(checker, instr, access, data.ssa);
    else
        check_variable_access(checker, instr, access, data.ssa);
}

void sf_nir_check_intrinsic(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    check_indices(checker, instr, check_components(checker, instr));
    if (sf_ir_dest_has_shape(checker, instr))
        check_result_size(checker, instr);
    for (size_t i = 0; i < SF_COUNT(accesses); i++) {
        if (sf_nir_is_named(instr, accesses[i].name))
            check_access(checker, instr, &accesses[i]);
    }
    if (sf_nir_is_named(instr, "decl_reg"))
        check_register_shape(checker, instr);
    if (sf_starts_with(instr->nir->name, "image_deref_") && instr->src_count) {
        const struct sf_nir_instr *image = sf_nir_require_deref(checker, &instr->srcs[0]);

        CHECK(checker, !image || image->type->name, INTRINSIC_IMAGE, "accesses %s, but needs an image",
              sf_ir_describe_type(checker, image->type));
    }
}
