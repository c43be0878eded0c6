# The translator's speed. Given --device, the same program measures the interpreter's agreement with a driver.
# Then what a comparison costs, on SHADERS=DIR and against the spirv-opt on PATH.

.PHONY: bench bench-interpreter bench-compare

bench: bench-interpreter bench-compare
bench-interpreter: build/bench/interpreter
	@$< --generate 2000 corpus/spirv

bench-compare: build/bench/compare build/bin/shadefray
	@$^ spirv-opt $(SHADERS)

build/bench/interpreter build/bench/compare: build/bench/%: build/obj/release/bench/%.o build/obj/release/all.a \
                                             | $(VULKAN_WORKER)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

run/tests/translate/test_agreement: $(VULKAN_WORKER)
