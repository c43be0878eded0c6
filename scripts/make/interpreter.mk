# The translator's speed. Given --device, the same program measures the interpreter's agreement with a driver.

.PHONY: bench bench-interpreter

bench: bench-interpreter
bench-interpreter: build/bench/interpreter
	@$< --generate 2000 corpus/spirv

build/bench/interpreter: build/obj/release/bench/interpreter.o build/obj/release/all.a | $(VULKAN_WORKER)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

run/tests/translate/test_agreement: $(VULKAN_WORKER)
