# What a campaign needs beside the program, laid out under build/ as it is under an install prefix.

PRELOADED := build/libexec/shadefray/backtrace.so build/libexec/shadefray/fork_server.so
CAMPAIGN_FILES := $(PRELOADED) build/share/shadefray/corpus build/share/shadefray/reproducer.c

.PHONY: fuzz

all cli-under-test: $(CAMPAIGN_FILES)

# Never built with the user's CFLAGS: a sanitizer in them would be preloaded into other people's programs.
build/libexec/shadefray/backtrace.so: fuzzers/system/backtrace.c fuzzers/system/backtrace.h
build/libexec/shadefray/fork_server.so: fuzzers/helpers/fork_server.h
build/libexec/shadefray/%.so: fuzzers/helpers/%.c
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(call flags_for,$<) -O2 -fPIC -shared $(filter %.c,$^) -ldl -o $@

build/share/shadefray/corpus:
	@mkdir -p $(@D)
	@ln -sfn ../../../corpus $@

# Never compiled here: each finding of a driver gets a copy with its own case filled in.
build/share/shadefray/reproducer.c: fuzzers/helpers/reproducer.c
	@install -D -m 644 $< $@

# Not sanitized: it stands for somebody else's compiler, and a campaign starts it hundreds of times.
cli-under-test: build/tests/planted-optimizer
build/tests/planted-optimizer: tests/cli/planted_optimizer.c $(addprefix core/,base/heap.c base/arena.c base/vec.c \
    base/map.c spirv/module.c spirv/declare.c spirv/decode.c spirv/grammar.c spirv/generated/tables.c)
	@mkdir -p $(@D)
	@$(CC) $(call flags_for,$<) $^ -o $@

FUZZ_SECONDS ?= 60

# Status 1 means findings, which is success here.
fuzz: ## Install missing packages, then fuzz spirv-opt for FUZZ_SECONDS (60) into crashes/new/
	@scripts/setup.sh fuzz
	@$(MAKE) --no-print-directory -j$(JOBS) all
	build/bin/shadefray fuzz --against spirv-opt --time $(FUZZ_SECONDS) -o crashes/new || [ $$? -eq 1 ]

.PHONY: bench bench-mutator

bench: bench-mutator
bench-mutator: build/bench/mutator
	@SEEDS="$(or $(SHADERS),corpus/spirv)" $< -verbosity=0 -max_len=1000000

build/bench/mutator: build/obj/release/bench/mutator.o build/obj/release/all.a
	@mkdir -p $(@D)
	@$(CLANG) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@
