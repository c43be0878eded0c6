# Fuzz targets. Each C file in fuzzers/targets/ and fuzzers/targets/spirv_tools/ is one, built three ways:
#
#     build/libexec/shadefray/replay/NAME   runs files, under ASan and UBSan
#     build/fuzz/libfuzzer/NAME             build/fuzz/afl/NAME
#
# with build/fuzz/seeds/NAME/ and build/fuzz/NAME.dict beside them.

CLANGXX ?= clang++
AFL_CC ?= afl-clang-fast
AFL_CXX ?= afl-clang-fast++
# Tracing comparisons takes over half of the time, and the mutators and dictionaries know the formats' numbers already.
LIBFUZZER_COVERAGE ?= -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp

# Point these at an instrumented build of SPIRV-Tools to let its coverage guide the search.
SPIRV_TOOLS_FLAGS ?=
SPIRV_TOOLS_LIBRARIES ?= -lSPIRV-Tools-opt -lSPIRV-Tools
JANSSON ?= -ljansson
HAS_SPIRV_TOOLS ?= $(shell $(CC) $(SPIRV_TOOLS_FLAGS) -E -include spirv-tools/libspirv.h -x c /dev/null >/dev/null 2>&1 && echo yes)
HAS_SPIRV_TOOLS := $(HAS_SPIRV_TOOLS)

OWN_TARGETS := $(sort $(basename $(notdir $(wildcard fuzzers/targets/*.c))))
SPIRV_TOOLS_TARGETS := $(if $(HAS_SPIRV_TOOLS),$(sort $(basename $(notdir $(wildcard fuzzers/targets/spirv_tools/*.c)))))
TARGETS := $(OWN_TARGETS) $(SPIRV_TOOLS_TARGETS)

TARGET_COMMON := fuzzers/targets/common/target.c fuzzers/targets/common/properties.c
ENGINE_ENTRY := fuzzers/targets/common/custom_mutator.c fuzzers/mutate/adapters/engine.c
REPLAY_ENTRY := fuzzers/targets/common/replay.c
REPLAY := build/libexec/shadefray/replay

# $(call link_targets,VARIANT,FOLDER,ENTRY SOURCES,C++ COMPILER AND FLAGS,ENGINE)
define link_targets
$(OWN_TARGETS:%=$(2)/%): $(2)/%: build/obj/$(1)/fuzzers/targets/%.o
$(SPIRV_TOOLS_TARGETS:%=$(2)/%): $(2)/%: build/obj/$(1)/fuzzers/targets/spirv_tools/%.o \
    $(patsubst %.cpp,build/obj/$(1)/%.o,$(wildcard fuzzers/targets/spirv_tools/*.cpp))
$(TARGETS:%=$(2)/%): $(call objects,$(1),$(TARGET_COMMON) $(3)) build/obj/$(1)/all.a
	@mkdir -p $$(@D)
	@echo "  LINK  $$@"
	@$(4) $$(filter %.o,$$^) $$(filter %.a,$$^) $(5) \
	    $$(if $$(filter $$(@F),$(SPIRV_TOOLS_TARGETS)),$$(SPIRV_TOOLS_LIBRARIES) $$(JANSSON)) -lm -o $$@
endef

# $(call spirv_tools_variant,VARIANT,C++ COMPILER AND FLAGS)
define spirv_tools_variant
build/obj/$(1)/fuzzers/targets/spirv_tools/%.o: CPPFLAGS += $$(SPIRV_TOOLS_FLAGS)
build/obj/$(1)/%.o: %.cpp
	@mkdir -p $$(@D)
	@echo "  CXX   $$< ($(1))"
	@$(2) -std=c++17 -I. -Wall -Wextra $$(CPPFLAGS) -MMD -MP -c $$< -o $$@
endef

$(eval $(call spirv_tools_variant,sanitized,$$(CLANGXX) $$(SANITIZE)))
$(eval $(call link_targets,sanitized,$(REPLAY),$(REPLAY_ENTRY),$$(CLANGXX) $$(SANITIZE)))

$(eval $(call variant,libfuzzer,$$(CLANG) $$(SANITIZE) $$(LIBFUZZER_COVERAGE)))
$(eval $(call spirv_tools_variant,libfuzzer,$$(CLANGXX) $$(SANITIZE) $$(LIBFUZZER_COVERAGE)))
$(eval $(call link_targets,libfuzzer,build/fuzz/libfuzzer,$(ENGINE_ENTRY),$$(CLANGXX) $$(SANITIZE),-fsanitize=fuzzer))

# Given -fsanitize=fuzzer, AFL++'s compiler links its own driver, which runs the target in persistent mode.
$(eval $(call variant,afl,AFL_QUIET=1 $$(AFL_CC) $$(SANITIZE)))
$(eval $(call spirv_tools_variant,afl,AFL_QUIET=1 $$(AFL_CXX) $$(SANITIZE)))
$(eval $(call link_targets,afl,build/fuzz/afl,,AFL_QUIET=1 $$(AFL_CXX) $$(SANITIZE),-fsanitize=fuzzer))

SEED_SOURCES := $(shell find corpus -type f 2>/dev/null)

# $(call target_materials,FOLDER,FOLDER OF REPLAY PROGRAMS)
define target_materials
$(1)/seeds/%: $(2)/% $(SEED_SOURCES)
	@rm -rf $$@
	@$$< --seeds corpus $$@
	@$$(if $$(filter spirv_optimize,$$*),scripts/drop-failing-seeds.sh $$< $$@)

$(1)/%.dict: $(2)/% $(SEED_SOURCES)
	@mkdir -p $$(@D)
	@$$< --dictionary corpus $$@
endef

$(eval $(call target_materials,build/fuzz,$(REPLAY)))

TARGET_MATERIALS := $(TARGETS:%=build/fuzz/seeds/%) $(TARGETS:%=build/fuzz/%.dict)
TARGET_RUNS := $(TARGETS:%=run/targets/%)

.PHONY: replay libfuzzer afl fuzz-target $(TARGET_RUNS)

replay: $(TARGETS:%=$(REPLAY)/%) ## Build each fuzz target as a sanitized program that runs files (needs clang)
libfuzzer: $(TARGETS:%=build/fuzz/libfuzzer/%) $(TARGET_MATERIALS) ## Build the fuzz targets for libFuzzer, with seeds and dictionaries
afl: $(TARGETS:%=build/fuzz/afl/%) $(TARGET_MATERIALS) ## Build the fuzz targets for AFL++, with seeds and dictionaries

TARGET ?= spirv_check
MAX_INPUT_BYTES := 16384

fuzz-target: build/fuzz/libfuzzer/$(TARGET) build/fuzz/seeds/$(TARGET) build/fuzz/$(TARGET).dict ## Run one TARGET under libFuzzer for FUZZ_SECONDS; failures go to crashes/new/
	@mkdir -p build/fuzz/corpus/$(TARGET) crashes/new
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=$(MAX_INPUT_BYTES) -timeout=25 -dict=build/fuzz/$(TARGET).dict \
	    -artifact_prefix=crashes/new/$(TARGET)- build/fuzz/corpus/$(TARGET) build/fuzz/seeds/$(TARGET)

# The tests replay each target's seeds, and the inputs in crashes/targets/ that once made it fail.
run-tests: $(foreach run,$(TARGET_RUNS),$(if $(findstring $(or $(ONLY),/),$(run)),$(run)))

# With all its passes, this one may meet one of the installed optimizer's crashes that come and go.
run/targets/spirv_optimize: TARGET_TEST_ENVIRONMENT := SHADEFRAY_PASSES=--compact-ids

$(TARGET_RUNS): run/targets/%: $(REPLAY)/% build/fuzz/seeds/%
	@echo "  TEST  targets/$*"
	@$(TARGET_TEST_ENVIRONMENT) $^ $(wildcard crashes/targets/$*) 2>build/fuzz/$*.log || { tail -n 60 build/fuzz/$*.log; exit 1; }

run/tests/cli/test_crash_files: build/tests/engines/planted $(TARGETS:%=$(REPLAY)/%)

build/tests/engines/planted: $(call objects,sanitized,tests/engines/planted_target.c $(TARGET_COMMON) $(REPLAY_ENTRY)) \
                             build/obj/sanitized/all.a
	@mkdir -p $(@D)
	@$(CLANG) $(SANITIZE) $^ -lm -o $@

# For scripts/oss-fuzz/build.sh: with the environment's compilers, flags and engine, and nothing of our own choosing.
$(eval $(call variant,oss-fuzz,$$(CC) $$(CFLAGS)))
$(eval $(call spirv_tools_variant,oss-fuzz,$$(CXX) $$(CXXFLAGS)))
$(eval $(call link_targets,oss-fuzz,build/oss-fuzz/targets,$(ENGINE_ENTRY),$$(CXX) $$(CXXFLAGS),$$(LIB_FUZZING_ENGINE)))
$(eval $(call link_targets,oss-fuzz,build/oss-fuzz/replay,$(REPLAY_ENTRY),$$(CXX) $$(CXXFLAGS)))
$(eval $(call target_materials,build/oss-fuzz,build/oss-fuzz/replay))

.PHONY: oss-fuzz-targets oss-fuzz-check

oss-fuzz-targets: $(foreach name,$(TARGETS),$(addprefix build/oss-fuzz/,targets/$(name) seeds/$(name) $(name).dict))

oss-fuzz-check: ## Build and run the targets as OSS-Fuzz would, in four CONFIGURATIONS
	@scripts/oss-fuzz/check.sh $(CONFIGURATIONS)
