# Comparing our SPIR-V validator with libSPIRV-Tools'. SPIRV_TOOLS=PREFIX picks an installation with shared libraries
# in place of the system's, for the fuzz targets too.

ifdef SPIRV_TOOLS
SPIRV_TOOLS_FLAGS ?= -isystem $(SPIRV_TOOLS)/include
SPIRV_TOOLS_LIBRARIES ?= -L$(SPIRV_TOOLS)/lib -Wl,-rpath,$(SPIRV_TOOLS)/lib -lSPIRV-Tools-opt -lSPIRV-Tools
endif

MUTANTS ?= 200000
MUTANT_SEED ?= 1
DIFFERENTIAL_CORPUS ?= corpus

.PHONY: differential build/bench/differential

differential: build/bench/differential ## Compare verdicts with libSPIRV-Tools on MUTANTS mutants of DIFFERENTIAL_CORPUS
	@rm -rf build/differential
	@$< $(MUTANTS) $(MUTANT_SEED) build/differential \
	    --target-env spv1.6 $(DIFFERENTIAL_CORPUS) --target-env vulkan1.3 $(DIFFERENTIAL_CORPUS)

# Always rebuilt, as SPIRV_TOOLS may have changed.
build/bench/differential: bench/differential.c build/obj/release/all.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(call flags_for,$<) $(SPIRV_TOOLS_FLAGS) $(LDFLAGS) $^ $(SPIRV_TOOLS_LIBRARIES) \
	    $(if $(SPIRV_TOOLS),,-lstdc++) $(LIBRARIES) -o $@
