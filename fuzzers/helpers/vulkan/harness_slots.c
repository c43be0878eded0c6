/* Emits the copies between a stage's variables and the harness's buffer, where each location and built-in has a slot
 * laid out as in a launch. */
#include "fuzzers/helpers/vulkan/harness.h"

enum { MOST_SCALARS = 4096 };

/* Where the next scalar of a variable lies. */
struct walk {
    struct sf_buffer place;
    uint32_t word, component;
};

uint32_t sf_vk_slot_word(struct rewriter *self, const struct sf_buffer *place, uint32_t word)
{
    struct sf_vk_harness *harness = self->harness;
    uint32_t row_size = sf_slot_row_size(place->set);
    const struct sf_buffer *slot = sf_launch_twin(&harness->slots, place);

    if (!slot) {
        sf_vec_push(self->job->arena, &harness->slots.buffers,
                    (struct sf_buffer){place->kind, place->set, place->binding, .size = harness->rows * row_size,
                                       .address = harness->size});
        slot = &sf_vec_last(&harness->slots.buffers);
        harness->size += slot->size;
    }

    uint32_t start = EMIT(I_MUL, self->uint_type, self->row, NUMBER(row_size / 4));

    return word_at(self, EMIT(I_ADD, self->uint_type, start, NUMBER((uint32_t)slot->address / 4 + word)));
}

static uint32_t recast(struct rewriter *self, uint32_t type, uint32_t value)
{
    return sf_spv_type_of(self->module, value) == type ? value : EMIT(BITCAST, type, value);
}

static uint32_t read_scalar(struct rewriter *self, struct sf_spv_shape shape, const uint32_t pointers[2])
{
    uint32_t low = EMIT(LOAD, self->uint_type, pointers[0]);

    if (shape.opcode == SPV_OP_TYPE_BOOL)
        return EMIT(I_NOT_EQUAL, shape.scalar, low, NUMBER(0));
    if (shape.width == 16)
        return EMIT(COMPOSITE_EXTRACT, shape.scalar,
                    recast(self, sf_spv_vector_type(self->module, shape.scalar, 2), low), 0);
    if (shape.width == 64)
        low = EMIT(COMPOSITE_CONSTRUCT, sf_spv_vector_type(self->module, self->uint_type, 2), low,
                   EMIT(LOAD, self->uint_type, pointers[1]));
    return recast(self, shape.scalar, low);
}

static void write_scalar(struct rewriter *self, struct sf_spv_shape shape, const uint32_t pointers[2], uint32_t value)
{
    if (shape.opcode == SPV_OP_TYPE_BOOL)
        value = EMIT(SELECT, self->uint_type, value, NUMBER(UINT32_MAX), NUMBER(0));
    if (shape.width == 16)
        value = EMIT(COMPOSITE_CONSTRUCT, sf_spv_vector_type(self->module, shape.scalar, 2), value,
                     sf_spv_constant(self->module, shape.scalar, 0));
    if (shape.width != 64) {
        EMIT(STORE, 0, pointers[0], recast(self, self->uint_type, value));
        return;
    }
    value = recast(self, sf_spv_vector_type(self->module, self->uint_type, 2), value);
    for (uint32_t half = 0; half < 2; half++)
        EMIT(STORE, 0, pointers[half], EMIT(COMPOSITE_EXTRACT, self->uint_type, value, half));
}

static void trade_scalar(struct rewriter *self, struct walk *walk, uint32_t pointer, struct sf_spv_shape shape)
{
    uint32_t count = shape.width == 64 ? 2 : 1, pointers[2] = {0};

    if (walk->word + count > sf_slot_row_size(walk->place.set) / 4) {
        if (walk->place.set == SF_SLOT_BUILT_IN)
            return;
        walk->place.binding++;
        walk->word = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        pointers[i] = sf_vk_slot_word(self, &walk->place, walk->word++);
    /* A stage variable may be 16 bits wide without these, but a private one may not. */
    if (shape.width == 16)
        sf_spv_require_capability(self->module,
                                  shape.opcode == SPV_OP_TYPE_FLOAT ? SPV_CAPABILITY_FLOAT16 : SPV_CAPABILITY_INT16);
    if (walk->place.kind == SF_BUFFER_INPUT)
        EMIT(STORE, 0, pointer, read_scalar(self, shape, pointers));
    else
        write_scalar(self, shape, pointers, EMIT(LOAD, shape.scalar, pointer));
}

static void follow_decorations(const struct rewriter *self, struct walk *walk, uint32_t id, uint32_t member)
{
    uint32_t index = 0;

    walk->word = walk->component = 0;
    find_decoration(self, id, member, SPV_DECORATION_COMPONENT, &walk->component);
    find_decoration(self, id, member, SPV_DECORATION_INDEX, &index);
    if (find_decoration(self, id, member, SPV_DECORATION_BUILT_IN, &walk->place.binding))
        walk->place.set = SF_SLOT_BUILT_IN;
    else if (find_decoration(self, id, member, SPV_DECORATION_LOCATION, &walk->place.binding))
        walk->place.set = index ? SF_SLOT_SECOND_COLOR : SF_SLOT_LOCATION;
}

static void trade(struct rewriter *self, struct walk *walk, uint32_t pointer, uint32_t type, bool starts_location)
{
    struct sf_spv_shape shape = sf_spv_shape_of(self->module, type);
    uint32_t count = shape.lanes == 1 ? 0 : sf_spv_element_count(self->module, type);
    bool takes_location = starts_location && shape.lanes && walk->place.set != SF_SLOT_BUILT_IN;

    if (shape.lanes != 1 && !count)
        self->refusal = "a shader is not drawn unless its inputs and outputs have plain types of fixed sizes";
    if (++self->scalar_count > MOST_SCALARS)
        self->refusal = "it has too many inputs and outputs to be drawn";
    if (takes_location)
        walk->word = walk->component;
    if (shape.lanes == 1)
        trade_scalar(self, walk, pointer, shape);
    for (uint32_t i = 0; i < count && !self->refusal; i++) {
        uint32_t part = sf_spv_element_type(self->module, type, i);

        if (sf_spv_def_opcode(self->module, type) == SPV_OP_TYPE_STRUCT)
            follow_decorations(self, walk, type, i);
        trade(
            self, walk,
            EMIT(ACCESS_CHAIN, sf_spv_pointer_type(self->module, SPV_STORAGE_CLASS_PRIVATE, part), pointer, NUMBER(i)),
            part, !shape.lanes);
    }
    walk->place.binding += takes_location;
}

void sf_vk_trade_variables(struct rewriter *self, enum sf_buffer_kind kind)
{
    const struct sf_vk_shader *shader = &self->job->shader;

    sf_vec_for (id, &self->interface) {
        const struct sf_spv_inst *original = sf_spv_def(shader->module, *id);
        struct walk walk = {{kind}};

        if (!sf_map_get(&self->moved, *id) ||
            original->operands[0] != (kind == SF_BUFFER_INPUT ? SPV_STORAGE_CLASS_INPUT : SPV_STORAGE_CLASS_OUTPUT) ||
            (!sf_map_get(&shader->reached, *id) && original->count < 2))
            continue;
        if (sf_map_get(&self->decorations, decoration_key(*id, WHOLE, SPV_DECORATION_PER_VERTEX_KHR)))
            self->refusal = "a shader that reads the vertices of its primitive is not drawn";
        follow_decorations(self, &walk, *id, WHOLE);
        trade(self, &walk, *id, sf_spv_pointee(self->module, original->type), true);
    }
}
