# The GPU machine IR's opcode table and benchmark.

LLVM_MC ?= llvm-mc-22

.PHONY: gpu-opcodes bench bench-gpu

gpu-opcodes: ## Regenerate the GPU opcode table by probing LLVM_MC
	@mkdir -p build
	python3 -B scripts/gpu_opcodes/generate.py $(LLVM_MC) > build/opcode_table.c
	mv build/opcode_table.c core/gpu/opcode_table.c

bench: bench-gpu
bench-gpu: build/bench/gpu build/bench/gpu_reduce
	@build/bench/gpu
	@build/bench/gpu_reduce

build/bench/gpu build/bench/gpu_reduce: build/bench/%: build/obj/release/bench/%.o build/obj/release/all.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@
