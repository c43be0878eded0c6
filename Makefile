# `make help` lists the jobs. Everything that is built goes under build/.

CFLAGS ?= -O2 -g
CLANG ?= clang
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wno-missing-field-initializers
# Contraction would let the host compiler change the interpreter's float results.
PROJECT_FLAGS := -std=c11 -I. -ffp-contract=off $(WARNINGS)
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

# core/ sees ISO C only; the rest may use POSIX and Linux.
flags_for = $(PROJECT_FLAGS) $(if $(filter core/%,$(1)),,-D_GNU_SOURCE) $(CPPFLAGS)
sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,build/obj/$(1)/%.o,$(2))

CORE_SOURCES := $(call sources_in,core)
# Fuzz targets, engine adapters and helper programs have entry points of their own.
HARNESS_SOURCES := $(filter-out fuzzers/targets/% fuzzers/mutate/adapters/% fuzzers/helpers/%,\
                     $(call sources_in,reducers fuzzers))
CLI_SOURCES := $(call sources_in,cli)
LIBRARIES := -ljansson -lm

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean help

# $(call variant,NAME,COMPILER AND FLAGS): one way of compiling, and build/obj/NAME/all.a, which holds all but cli/.
define variant
build/obj/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	@echo "  CC    $$< ($(1))"
	@$(2) $$(call flags_for,$$<) -MMD -MP -c $$< -o $$@

build/obj/$(1)/all.a: $$(call objects,$(1),$$(CORE_SOURCES) $$(HARNESS_SOURCES))
	@rm -f $$@
	@$$(AR) qcs $$@ $$^
endef

$(eval $(call variant,release,$$(CC) $$(CFLAGS) -fPIC -fno-semantic-interposition))
$(eval $(call variant,sanitized,$$(CLANG) $$(SANITIZE)))

all: build/bin/shadefray ## Build the program; installs nothing

build/bin/shadefray: $(call objects,release,$(CLI_SOURCES)) build/obj/release/all.a
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

clean: ## Remove build/
	rm -rf build

help: ## List these jobs
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' Makefile scripts/make/*.mk | sort | \
	    awk -F'|' '{ printf "  make %-16s %s\n", $$1, $$2 }'

include $(sort $(wildcard scripts/make/*.mk))
-include $(shell find build/obj -name '*.d' 2>/dev/null)
