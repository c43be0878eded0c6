# The table of NIR's operations, and the SSA IR's benchmark.

.PHONY: nir-operations bench bench-ir

nir-operations: ## Regenerate the table of NIR's operations from MESA_LIBRARIES: a driver of each release, oldest first
	@mkdir -p build
	python3 -B scripts/nir_operations.py $(MESA_LIBRARIES) > build/nir_operation_table.c
	mv build/nir_operation_table.c core/ir/nir/operation_table.c

bench: bench-ir
bench-ir: build/bench/ir
	@build/bench/ir

build/bench/ir: build/obj/release/bench/ir.o build/obj/release/all.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@
