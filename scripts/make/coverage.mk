# Line coverage of core/, from the tests and from each fuzz target's seeds and kept crashes.
#
# The tests name their programs by paths under build/, so they run in a copy of the tree, where SANITIZE counts too.

LLVM_COV ?= llvm-cov
LLVM_PROFDATA ?= llvm-profdata
COVERAGE_FLAGS := $(SANITIZE) -fprofile-instr-generate -fcoverage-mapping
COVERAGE := $(CURDIR)/build/coverage
# `whole` links all of core/, so that a file which nothing uses still counts.
COVERED = -instr-profile=$(COVERAGE)/merged.profdata $(COVERAGE)/whole $(COVERAGE)/tree/core

.PHONY: coverage

coverage: ## Report which lines of core/ the tests and seeds reach; build/coverage/html/ has the detail
	@scripts/setup.sh test
	@rm -rf $(COVERAGE)/profiles && mkdir -p $(COVERAGE)/tree
	@tar --exclude=./build --exclude=./.git --exclude=./crashes/new -cf - . | tar -C $(COVERAGE)/tree -xf -
	@LLVM_PROFILE_FILE=$(COVERAGE)/profiles/%m.profraw $(MAKE) --no-print-directory -C $(COVERAGE)/tree -j$(JOBS) \
	    --output-sync=target SANITIZE='$(COVERAGE_FLAGS)' run-tests >$(COVERAGE)/tests.log 2>&1 || \
	    { tail -n 40 $(COVERAGE)/tests.log; exit 1; }
	@cd $(COVERAGE)/tree && $(CLANG) $(COVERAGE_FLAGS) $(call objects,sanitized,$(CLI_SOURCES) $(CORE_SOURCES)) \
	    build/obj/sanitized/all.a $(LIBRARIES) -o ../whole
	@$(LLVM_PROFDATA) merge -sparse --failure-mode=all $(COVERAGE)/profiles/*.profraw -o $(COVERAGE)/merged.profdata
	@$(LLVM_COV) show -format=html -output-dir=$(COVERAGE)/html $(COVERED) 2>/dev/null
	@$(LLVM_COV) report -show-region-summary=false -show-branch-summary=false $(COVERED) 2>/dev/null
