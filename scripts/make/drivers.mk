# The Vulkan worker is a program of its own, so that shadefray runs on a machine without Vulkan.

HAS_VULKAN := $(shell $(CC) $(CPPFLAGS) -E -include vulkan/vulkan.h -x c /dev/null 2>/dev/null | grep -c -m1 VkPhysicalDeviceVulkan13Features)
VULKAN_WORKER := $(if $(filter 1,$(HAS_VULKAN)),build/libexec/shadefray/vulkan-worker)

all cli-under-test: $(VULKAN_WORKER)

build/libexec/shadefray/vulkan-worker: $(call objects,release,$(call sources_in,fuzzers/helpers/vulkan)) \
                                       build/obj/release/all.a
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lvulkan -lm -o $@

build/tests/execute/test_runtime_rules: build/obj/sanitized/fuzzers/helpers/vulkan/runtime_rules.o

# The compiled seeds are committed, so that fuzzing needs no glslang.
.PHONY: corpus

corpus: ## Recompile the seeds in corpus/spirv/ from their GLSL
	@for source in $(filter-out %.spv %.md %.spvasm,$(wildcard corpus/spirv/*.*)); do \
	    glslangValidator --quiet --target-env vulkan1.1 $$source -o $$source.spv || exit; \
	done
