# `make run-lint ONLY=core/gpu/` lints the C files whose path contains the text. Results are cached under build/lint/.

C_FOLDERS := $(wildcard core reducers fuzzers cli tests bench examples)
C_FILES := $(sort $(shell find $(C_FOLDERS) -name '*.[ch]' -o -name '*.cpp'))
LINTED := $(foreach file,$(C_FILES),$(if $(findstring $(or $(ONLY),/),$(file)),$(file)))
FORMATTED := $(filter-out core/spirv/generated/% core/gpu/opcode_table.c core/ir/nir/operation_table.c,$(LINTED))
PYTHON_SOURCES := $(shell find scripts -name '*.py')
SHELL_SCRIPTS := .ci/run $(shell find . -name build -prune -o -name .git -prune -o \( -name '*.sh' -o -name '*.bash' \) -print)

.PHONY: lint run-lint lint-format lint-scripts format

lint: ## Install missing packages, then check format, clang-tidy, both compilers' warnings, and the scripts
	@scripts/setup.sh lint
	@$(MAKE) --no-print-directory -j$(JOBS) --output-sync=target run-lint

run-lint: lint-format $(patsubst %.c,build/obj/lint/%.ok,$(filter %.c,$(LINTED))) \
    $(patsubst %.cpp,build/obj/lint/%.ok,$(filter %.cpp,$(LINTED))) $(if $(ONLY),,lint-scripts)

lint-format:
	@clang-format --dry-run -Werror $(FORMATTED)

lint-scripts:
	flake8
	mypy --strict --cache-dir=build/mypy $(PYTHON_SOURCES)
	shellcheck $(SHELL_SCRIPTS)

# gcc finds uninitialised values and overflows only while it optimises.
build/obj/lint/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo "  LINT  $<"
	@gcc $(call flags_for,$<) -O2 -Werror -MMD -MP -MT $@ -MF $(@:.ok=.d) -S $< -o /dev/null
	@$(CLANG) $(call flags_for,$<) -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- $(call flags_for,$<) -fno-caret-diagnostics
	@touch $@

build/obj/lint/%.ok: %.cpp .clang-tidy
	@mkdir -p $(@D)
	@echo "  LINT  $<"
	@g++ -std=c++17 -I. -Wall -Wextra -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- -std=c++17 -I. -Wall -Wextra -Werror -fno-caret-diagnostics
	@touch $@

format: ## Reformat the C files
	@clang-format -i $(FORMATTED)
