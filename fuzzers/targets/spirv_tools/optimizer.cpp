#include "fuzzers/targets/spirv_tools/optimizer.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include <spirv-tools/optimizer.hpp>

uint32_t *sf_library_optimize(const char *environment, const char *const *flags, size_t flag_count,
                              const uint32_t *words, size_t *word_count)
{
    spv_target_env env;

    if (!spvParseTargetEnv(environment, &env))
        return nullptr;

    spvtools::Optimizer optimizer(env);
    std::vector<uint32_t> output;

    optimizer.SetMessageConsumer([](spv_message_level_t, const char *, const spv_position_t &, const char *) {});
    for (size_t i = 0; i < flag_count; i++)
        optimizer.RegisterPassFromFlag(flags[i]);
    if (!optimizer.Run(words, *word_count, &output))
        return nullptr;

    auto *copy = static_cast<uint32_t *>(std::malloc(output.size() * sizeof(uint32_t)));

    if (copy)
        std::copy(output.begin(), output.end(), copy);
    *word_count = output.size();
    return copy;
}

void sf_library_list_passes(const char *flag, void (*note)(void *context, const char *name), void *context)
{
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_5);

    optimizer.RegisterPassFromFlag(flag);
    for (const char *name : optimizer.GetPassNames())
        note(context, name);
}
