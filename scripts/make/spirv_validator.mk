# The SPIR-V validator's benchmarks. SHADERS=DIR names the modules to time, and SPIRV_TOOLS=PREFIX the rival.

SHADERS ?= corpus/spirv

.PHONY: bench bench-spirv build/bench/spirv_validator

bench: bench-spirv
bench-spirv: build/bench/spirv_validator build/bench/spirv_scaling ## Time the SPIR-V validator on SHADERS=DIR against SPIRV_TOOLS=PREFIX
	@build/bench/spirv_validator $(SHADERS)
	@build/bench/spirv_scaling

# Always rebuilt, as SPIRV_TOOLS may have changed.
build/bench/spirv_validator: bench/spirv_validator.c build/obj/release/all.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(call flags_for,$<) $(SPIRV_TOOLS_FLAGS) $(LDFLAGS) $^ $(SPIRV_TOOLS_LIBRARIES) \
	    $(if $(SPIRV_TOOLS),,-lstdc++) $(LIBRARIES) -o $@

build/bench/spirv_scaling: $(call objects,release,bench/spirv_scaling.c tests/support/spirv_shapes.c) \
                           build/obj/release/all.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@
