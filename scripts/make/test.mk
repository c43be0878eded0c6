# Each tests/**/test_*.c is one cmocka program. `make run-tests ONLY=gpu/` runs those whose path contains the text.

TEST_SOURCES := $(sort $(shell find tests -name 'test_*.c'))
TEST_SUPPORT := $(call objects,sanitized,$(call sources_in,tests/support))
TEST_RUNS := $(foreach source,$(TEST_SOURCES),$(if $(findstring $(or $(ONLY),tests/),$(source)),run/$(source:.c=)))

.PHONY: test run-tests $(TEST_RUNS)

test: ## Install missing packages, then run the tests under ASan and UBSan
	@scripts/setup.sh test
	@$(MAKE) --no-print-directory -j$(JOBS) --output-sync=target run-tests

run-tests: $(TEST_RUNS)

$(TEST_RUNS): run/%: build/%
	@echo "  TEST  $*"
	@$<

# Tests under tests/cli/ drive the sanitized program. Fragments add what else it needs to `cli-under-test`.
.PHONY: cli-under-test
cli-under-test: build/bin/shadefray-sanitized
$(filter run/tests/cli/%,$(TEST_RUNS)): cli-under-test

build/obj/sanitized/test-support.a: $(TEST_SUPPORT)
	@rm -f $@
	@$(AR) qcs $@ $^

build/tests/%: build/obj/sanitized/tests/%.o build/obj/sanitized/test-support.a build/obj/sanitized/all.a
	@mkdir -p $(@D)
	@$(CLANG) $(SANITIZE) $^ -lcmocka $(LIBRARIES) -o $@

build/bin/shadefray-sanitized: $(call objects,sanitized,$(CLI_SOURCES)) build/obj/sanitized/all.a
	@mkdir -p $(@D)
	@$(CLANG) $(SANITIZE) $^ $(LIBRARIES) -o $@
