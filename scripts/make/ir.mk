# The SSA IR's benchmark.

.PHONY: bench bench-ir

bench: bench-ir
bench-ir: build/bench/ir
	@build/bench/ir

build/bench/ir: build/obj/release/bench/ir.o build/obj/release/all.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@
