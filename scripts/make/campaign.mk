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

FUZZ_SECONDS ?= 60

# Status 1 means findings, which is success here.
fuzz: ## Install missing packages, then fuzz spirv-opt for FUZZ_SECONDS (60) into crashes/new/
	@scripts/setup.sh fuzz
	@$(MAKE) --no-print-directory -j$(JOBS) all
	build/bin/shadefray fuzz --against spirv-opt --time $(FUZZ_SECONDS) -o crashes/new || [ $$? -eq 1 ]
