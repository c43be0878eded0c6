# What a campaign needs beside the program, laid out under build/ as it is under an install prefix.

CAMPAIGN_FILES := build/libexec/shadefray/backtrace.so build/share/shadefray/corpus

.PHONY: fuzz

all cli-under-test: $(CAMPAIGN_FILES)

# Never built with the user's CFLAGS: a sanitizer in them would be preloaded into other people's programs.
build/libexec/shadefray/backtrace.so: fuzzers/helpers/backtrace.c fuzzers/helpers/backtrace.h
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(call flags_for,$<) -O2 -fPIC -shared $< -ldl -o $@

build/share/shadefray/corpus:
	@mkdir -p $(@D)
	@ln -sfn ../../../corpus $@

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
