/* A dispatch in AmberScript, the language of Khronos's conformance tests. */
#include "core/base/text.h"
#include "fuzzers/triage/reproducer.h"

/* The capabilities that need a feature which Amber can ask for. */
static const struct {
    enum spv_capability capability;
    const char *feature, *extension;
} features[] = {
    {SPV_CAPABILITY_INT16, "shaderInt16"},
    {SPV_CAPABILITY_INT64, "shaderInt64"},
    {SPV_CAPABILITY_FLOAT64, "shaderFloat64"},
    {SPV_CAPABILITY_STORAGE_BUFFER_ARRAY_DYNAMIC_INDEXING, "shaderStorageBufferArrayDynamicIndexing"},
    {SPV_CAPABILITY_UNIFORM_BUFFER_ARRAY_DYNAMIC_INDEXING, "shaderUniformBufferArrayDynamicIndexing"},
    {SPV_CAPABILITY_INT8, "Float16Int8Features.shaderInt8", "VK_KHR_shader_float16_int8"},
    {SPV_CAPABILITY_FLOAT16, "Float16Int8Features.shaderFloat16", "VK_KHR_shader_float16_int8"},
    {SPV_CAPABILITY_STORAGE_BUFFER8_BIT_ACCESS, "Storage8BitFeatures.storageBuffer8BitAccess", "VK_KHR_8bit_storage"},
    {SPV_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER8_BIT_ACCESS, "Storage8BitFeatures.uniformAndStorageBuffer8BitAccess",
     "VK_KHR_8bit_storage"},
    {SPV_CAPABILITY_STORAGE_PUSH_CONSTANT8, "Storage8BitFeatures.storagePushConstant8", "VK_KHR_8bit_storage"},
    {SPV_CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS, "Storage16BitFeatures.storageBuffer16BitAccess",
     "VK_KHR_16bit_storage"},
    {SPV_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS, "Storage16BitFeatures.uniformAndStorageBuffer16BitAccess",
     "VK_KHR_16bit_storage"},
    {SPV_CAPABILITY_STORAGE_PUSH_CONSTANT16, "Storage16BitFeatures.storagePushConstant16", "VK_KHR_16bit_storage"},
    {SPV_CAPABILITY_VARIABLE_POINTERS, "VariablePointerFeatures.variablePointers", "VK_KHR_variable_pointers"},
    {SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER, "VariablePointerFeatures.variablePointersStorageBuffer",
     "VK_KHR_variable_pointers"},
};

static bool needs_no_feature(uint32_t capability)
{
    return capability == SPV_CAPABILITY_SHADER || capability == SPV_CAPABILITY_MATRIX ||
           (capability >= SPV_CAPABILITY_GROUP_NON_UNIFORM && capability <= SPV_CAPABILITY_GROUP_NON_UNIFORM_QUAD);
}

/* These return why Amber cannot express the dispatch, or NULL. */

static const char *add_features(struct sf_text *text, const struct sf_dispatch *dispatch)
{
    sf_string_vec extensions = {0};

    sf_vec_for (capability, &dispatch->reflection.capabilities) {
        size_t row = 0;

        while (row < SF_COUNT(features) && (uint32_t)features[row].capability != *capability)
            row++;
        if (needs_no_feature(*capability))
            continue;
        if (row == SF_COUNT(features))
            return sf_printf(text->arena, "shadefray knows no Amber feature for the capability %s",
                             sf_spv_enumerant_name(SPV_KIND_CAPABILITY, *capability));
        sf_text_printf(text, "DEVICE_FEATURE %s\n", features[row].feature);
        if (features[row].extension && !sf_has_string(&extensions, features[row].extension))
            sf_vec_push(text->arena, &extensions, features[row].extension);
    }
    sf_vec_for (extension, &extensions)
        sf_text_printf(text, "DEVICE_EXTENSION %s\n", *extension);
    return NULL;
}

static const char *add_shader(struct sf_text *text, const struct sf_dispatch *dispatch)
{
    static const char name_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    struct sf_bytes assembly = sf_program_text(text->arena, dispatch->program);
    uint32_t version = sf_spv_words_of(dispatch->program.bytes)[SF_SPV_HEADER_VERSION];
    const char *name = dispatch->entry_point;

    if (sf_bytes_find(assembly, "END") || !*name || name[strspn(name, name_characters)])
        return "Amber would misread one of its names";
    sf_text_printf(text, "\nSHADER compute shader SPIRV-ASM TARGET_ENV spv1.%u\n%.*sEND\n\n", version >> 8 & 0xff,
                   (int)assembly.size, assembly.data);
    return NULL;
}

static const char *add_pipeline(struct sf_text *text, const struct sf_dispatch *dispatch)
{
    const struct sf_launch *launch = dispatch->launch;

    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        sf_text_printf(text, "BUFFER buffer%u DATA_TYPE uint32 DATA", i);
        for (uint32_t word = 0; word < launch->buffers.data[i].size / 4; word++)
            sf_text_printf(text, "%s%u", word % 16 ? " " : "\n  ", sf_buffer_word(&launch->buffers.data[i], word));
        sf_text_add(text, "\nEND\n");
    }
    sf_text_printf(text, "\nPIPELINE compute pipeline\n  ATTACH shader ENTRY_POINT %s", dispatch->entry_point);
    sf_vec_for (constant, &launch->specializations) {
        if (sf_map_get(&dispatch->reflection.constant_sizes, constant->id) != sizeof(uint32_t))
            return "Amber specializes only constants of 32 bits";
        sf_text_printf(text, " SPECIALIZE %u AS uint32 %u", constant->id, (uint32_t)constant->bits);
    }
    sf_text_char(text, '\n');
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        const struct sf_buffer *buffer = &launch->buffers.data[i];
        struct sf_text names = {.arena = text->arena};
        uint32_t count = 0;

        if (buffer->kind == SF_BUFFER_PUSH_CONSTANT)
            sf_text_printf(text, "  BIND BUFFER buffer%u AS push_constant\n", i);
        if (buffer->kind == SF_BUFFER_PUSH_CONSTANT || buffer->element)
            continue;
        for (const struct sf_buffer *element = buffer; element;
             element = sf_launch_find(launch, buffer->kind, buffer->set, buffer->binding, ++count))
            sf_text_printf(&names, " buffer%td", element - launch->buffers.data);
        sf_text_printf(text, "  BIND %s%s AS %s DESCRIPTOR_SET %u BINDING %u\n", count > 1 ? "BUFFER_ARRAY" : "BUFFER",
                       sf_text_string(&names), buffer->kind == SF_BUFFER_UNIFORM ? "uniform" : "storage", buffer->set,
                       buffer->binding);
    }
    sf_text_printf(text, "END\n\nRUN pipeline %u %u %u\n", launch->groups[0], launch->groups[1], launch->groups[2]);
    return NULL;
}

static const char *add_expectations(struct sf_text *text, const struct sf_dispatch *dispatch)
{
    uint32_t count = 0;

    sf_vec_for (wrong, &dispatch->wrong_words) {
        if (wrong->mask != UINT32_MAX)
            continue;
        sf_text_printf(text, "EXPECT buffer%u IDX %u EQ %u\n", wrong->buffer, wrong->word * 4, wrong->value);
        count++;
    }
    return count || !dispatch->wrong_words.count ? NULL : "only a part of each wrong word is promised";
}

void sf_write_amber(struct sf_arena *arena, const struct sf_dispatch *dispatch, struct sf_standalone *standalone)
{
    const char *(*const parts[])(struct sf_text *, const struct sf_dispatch *) = {add_features, add_shader,
                                                                                  add_pipeline, add_expectations};
    struct sf_text text = {.arena = arena};
    const char *obstacle =
        dispatch->launch ? NULL : "Amber runs every pipeline that it builds, and this one is only to be compiled";

    sf_text_add(&text, "#!amber\n");
    for (size_t i = 0; i < SF_COUNT(parts) && !obstacle; i++)
        obstacle = parts[i](&text, dispatch);
    standalone->why_no_script = obstacle;
    standalone->script = obstacle ? NULL : sf_text_string(&text);
}
