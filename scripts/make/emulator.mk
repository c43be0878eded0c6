# The emulator against the interpreter. It needs Mesa's drm-shim, so `make bench` leaves it out.

.PHONY: bench-emulator

bench-emulator: build/bench/emulator ## Measure the emulator on RADV's code for each generation
	@for gfx in 10 10.3 11 11.5 12; do for wave in 32 64; do \
	    echo "GFX$$gfx, wave$$wave"; $< $$gfx $$wave --generate 1000 --faults 2 corpus/spirv; \
	done; done

build/bench/emulator: build/obj/release/bench/emulator.o build/obj/release/all.a | $(VULKAN_WORKER)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@
