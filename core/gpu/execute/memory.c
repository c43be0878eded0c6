/* Lays out what a kernel can address: the launch's buffers, the descriptor sets that point at them, the push constants,
 * the constant data and the counts of workgroups. Addresses have 48 bits. */
#include "core/gpu/execute/machine.h"

/* Compilers widen and merge loads past the end of what they need, which is harmless within a page. */
enum { MARGIN = 4096 };
enum { DESCRIPTOR_SIZE = 16, REGIONS_PER_STEP = 32 };

static const uint64_t address_mask = ((uint64_t)1 << 48) - 1;
/* RADV gives bit 46 a meaning of its own, and clears it before a scalar load. All buffers stay below it. */
static const uint64_t buffers_address = (uint64_t)1 << 44;

static void add_region(struct sf_machine *machine, struct sf_region region)
{
    region.address &= address_mask;
    sf_vec_push(machine->arena, &machine->regions, region);
}

static uint64_t from_pointer(const struct sf_machine *machine, uint32_t pointer)
{
    return sf_pair(machine->kernel->address_high, pointer);
}

static void put_words(uint8_t *bytes, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count * 4; i++)
        bytes[i] = (uint8_t)(words[i / 4] >> i % 4 * 8);
}

static void describe(struct sf_machine *machine, const struct sf_descriptors *descriptors, uint32_t element,
                     uint8_t *at)
{
    struct sf_buffer model = {descriptors->kind, descriptors->set, descriptors->binding, element};
    struct sf_buffer *buffer = sf_launch_twin(machine->launch, &model);
    struct sf_region region = {buffers_address + ((uint64_t)machine->regions.count << 33), UINT32_MAX};

    if (buffer)
        region = (struct sf_region){region.address, buffer->size, buffer->data, buffer->kind == SF_BUFFER_STORAGE};
    else
        region.absence =
            sf_printf(machine->arena, "the inputs have no buffer for %s", sf_buffer_name(machine->arena, &model));

    uint32_t words[] = {(uint32_t)region.address, (uint32_t)(region.address >> 32) | descriptors->word1,
                        (uint32_t)region.size, descriptors->word3};

    put_words(at, words, SF_COUNT(words));
    add_region(machine, region);
}

static void map_set(struct sf_machine *machine, uint32_t set)
{
    struct sf_region region = {from_pointer(machine, SF_SETS_POINTER + set * SF_SET_SPACING)};

    sf_vec_for (descriptors, &machine->kernel->descriptors)
        if (descriptors->set == set)
            region.size = SF_MAX(region.size, descriptors->offset +
                                                  descriptors->count * SF_MAX(descriptors->stride, DESCRIPTOR_SIZE));
    if (!region.size)
        return;
    region.data = sf_alloc(machine->arena, region.size, 1);
    sf_vec_for (descriptors, &machine->kernel->descriptors)
        for (uint32_t i = 0; descriptors->set == set && i < descriptors->count; i++)
            describe(machine, descriptors, i, region.data + descriptors->offset + (size_t)i * descriptors->stride);
    add_region(machine, region);
}

static void map_directly(struct sf_machine *machine, const struct sf_buffer *buffer)
{
    if (buffer->kind == SF_BUFFER_ADDRESSED)
        add_region(machine, (struct sf_region){buffer->address, buffer->size, buffer->data, true});
    if (buffer->kind == SF_BUFFER_ADDRESSED && buffer->address >> 46)
        sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, "the inputs have a device address above 46 bits");
    /* An array of descriptors with no length in the source was given one when it was compiled. */
    sf_vec_for (descriptors, &machine->kernel->descriptors)
        if (descriptors->kind == buffer->kind && descriptors->set == buffer->set &&
            descriptors->binding == buffer->binding && descriptors->count <= buffer->element)
            sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, "the inputs have a longer array of buffers than the kernel");
}

void sf_map_memory(struct sf_machine *machine)
{
    const struct sf_kernel *kernel = machine->kernel;
    const struct sf_buffer *push = sf_launch_find(machine->launch, SF_BUFFER_PUSH_CONSTANT, 0, 0, 0);
    uint8_t *constants = sf_alloc(machine->arena, kernel->constants.count, 4), *counts = sf_alloc(machine->arena, 3, 4);

    for (uint32_t set = 0; set < SF_MOST_SETS; set++)
        map_set(machine, set);
    put_words(constants, kernel->constants.data, kernel->constants.count);
    add_region(machine, (struct sf_region){from_pointer(machine, SF_CODE_POINTER + kernel->constants_at),
                                           (uint64_t)kernel->constants.count * 4, constants});
    put_words(counts, machine->launch->groups, 3);
    add_region(machine,
               (struct sf_region){from_pointer(machine, SF_COUNTS_POINTER), sizeof machine->launch->groups, counts});
    if (push)
        add_region(machine, (struct sf_region){from_pointer(machine, SF_PUSH_POINTER), push->size, push->data});
    sf_vec_for (preset, &kernel->presets)
        if (!push && (preset->kind == SF_PRESET_PUSH_ADDRESS || preset->kind == SF_PRESET_PUSH_WORD))
            sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, "the inputs have no push constants");
    sf_vec_for (buffer, &machine->launch->buffers)
        map_directly(machine, buffer);
}

uint8_t *sf_memory_at(struct sf_machine *machine, uint64_t address, unsigned size, bool is_load)
{
    bool is_near = false;

    address &= address_mask;
    machine->execution.steps += machine->regions.count / REGIONS_PER_STEP;
    sf_vec_for (region, &machine->regions) {
        uint64_t offset = address - region->address;

        is_near |= offset + MARGIN < region->size + MARGIN + MARGIN;
        if (offset >= region->size || offset + size > region->size)
            continue;
        if (region->absence)
            sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, region->absence);
        else if (is_load || region->is_writable)
            return region->data + offset;
    }
    if (!is_load || !is_near)
        sf_stop_at_wild_access(machine,
                               is_load ? "loads from an address that holds nothing" : "stores where it may not");
    return NULL;
}

void sf_stop_at_wild_access(struct sf_machine *machine, const char *deed)
{
    if (machine->execution.outcome == SF_EXEC_FINISHED)
        sf_machine_stop(machine, SF_EXEC_UNDEFINED,
                        sf_printf(machine->arena, "line %u of the kernel %s", machine->step->line, deed));
}
