# The SPIR-V generator's benchmark, and what its test needs.

.PHONY: bench bench-spirv-generator

bench: bench-spirv-generator
bench-spirv-generator: build/bench/spirv_generator
	@$<

build/bench/spirv_generator: build/obj/release/bench/spirv_generator.o build/obj/release/all.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

run/tests/generate/test_spirv_generator: build/bin/shadefray
