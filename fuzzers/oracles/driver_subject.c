#include "fuzzers/oracles/driver_subject.h"

#include "core/spirv/grammar.h"
#include "fuzzers/oracles/crash.h"

/* The SPIR-V generator's features that a device may lack. */
static const struct {
    const char *feature;
    enum spv_capability capability;
} optional_features[] = {
    {"int8", SPV_CAPABILITY_INT8},
    {"int16", SPV_CAPABILITY_INT16},
    {"int64", SPV_CAPABILITY_INT64},
    {"float16", SPV_CAPABILITY_FLOAT16},
    {"float64", SPV_CAPABILITY_FLOAT64},
    {"storage8", SPV_CAPABILITY_STORAGE_BUFFER8_BIT_ACCESS},
    {"storage16", SPV_CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS},
    {"integer-dot-product", SPV_CAPABILITY_DOT_PRODUCT},
    {"variable-pointers", SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER},
};

const char *sf_driver_open(struct sf_subject *subject, struct sf_device *device, struct sf_device_info *info)
{
    device->timeout = subject->timeout;

    struct sf_device_result result = sf_device_describe(subject->arena, device, info);

    if (result.status != SF_DEVICE_DONE)
        return result.message;
    subject->version = sf_printf(subject->arena, "%s on %s", info->driver, info->name);
    for (size_t i = 0; i < SF_COUNT(optional_features); i++) {
        bool offered = false;

        sf_vec_for (capability, &info->capabilities)
            offered |= *capability == (uint32_t)optional_features[i].capability;
        if (!offered)
            sf_vec_push(subject->arena, &subject->without, optional_features[i].feature);
    }
    return NULL;
}

bool sf_driver_judge_result(struct sf_arena *arena, const char *driver, const struct sf_device_result *result,
                            struct sf_outcome *outcome)
{
    if (result->status == SF_DEVICE_DONE)
        return false;
    if (result->status == SF_DEVICE_UNAVAILABLE) {
        outcome->error = result->message;
    } else if (result->status == SF_DEVICE_REFUSED) {
        outcome->refused = true;
        outcome->log = result->message;
    } else if (!sf_judge_ending(arena, driver, &result->ending, outcome)) {
        /* A library has no business ending its host, whatever the status. */
        outcome->failure = SF_FAILURE_CRASH;
        outcome->cause = outcome->summary = result->message;
    }
    return true;
}
