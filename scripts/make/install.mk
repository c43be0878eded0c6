# The program finds its helpers and seeds relative to itself, so an installed tree can be moved.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^ *return "\([0-9][0-9.]*\)";$$/\1/p' core/validator.c)
INSTALLED := $(DESTDIR)$(PREFIX)

.PHONY: install uninstall dist

all run/tests/cli/test_released: build/lib/libshadefray.a

# One object that exports the public interface only, so that no internal name can clash with a user's.
build/lib/libshadefray.a: $(call objects,release,$(CORE_SOURCES)) core/include/shadefray.h
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) -r -nostdlib $(filter %.o,$^) -o build/obj/release/shadefray.o
	@$(OBJCOPY) $$(sed -n 's/^[a-z].*[ *]\(sf_[a-z_]*\)(.*/--keep-global-symbol=\1/p' core/include/shadefray.h) \
	    build/obj/release/shadefray.o
	@rm -f $@
	@$(AR) qcs $@ build/obj/release/shadefray.o

build/share/man/man1/shadefray.1: build/bin/shadefray scripts/install/manual.sh
	@mkdir -p $(@D)
	@scripts/install/manual.sh $< >$@

# Replay programs that `make replay` built are brought up to date and installed; nothing here needs clang.
BUILT_REPLAY := $(wildcard $(addprefix build/libexec/shadefray/replay/,\
                  $(basename $(notdir $(wildcard fuzzers/targets/*.c fuzzers/targets/spirv_tools/*.c)))))

install: all $(BUILT_REPLAY) build/share/man/man1/shadefray.1 ## Install under PREFIX (/usr/local), below DESTDIR
	install -D -m 755 -t "$(INSTALLED)/bin" build/bin/shadefray
	install -D -m 755 -t "$(INSTALLED)/libexec/shadefray" $(PRELOADED) $(VULKAN_WORKER)
	$(if $(BUILT_REPLAY),install -D -m 755 -t "$(INSTALLED)/libexec/shadefray/replay" $(BUILT_REPLAY))
	install -D -m 644 -t "$(INSTALLED)/lib" build/lib/libshadefray.a $(MUTATOR_LIBRARIES)
	install -D -m 644 -t "$(INSTALLED)/include" core/include/shadefray.h
	install -D -m 644 -t "$(INSTALLED)/share/man/man1" build/share/man/man1/shadefray.1
	install -D -m 644 scripts/install/completion.bash "$(INSTALLED)/share/bash-completion/completions/shadefray"
	install -D -m 644 scripts/install/shadefray.pc "$(INSTALLED)/lib/pkgconfig/shadefray.pc"
	sed -i 's/@VERSION@/$(VERSION)/' "$(INSTALLED)/lib/pkgconfig/shadefray.pc"
	install -D -m 644 -t "$(INSTALLED)/share/shadefray" build/share/shadefray/reproducer.c
	find corpus -type f -exec install -D -m 644 {} "$(INSTALLED)/share/shadefray/"{} \;
	find $(wildcard LICENSE README.md docs examples) -type f -exec install -D -m 644 {} "$(INSTALLED)/share/doc/shadefray/"{} \;

uninstall: ## Remove what `make install` put under PREFIX
	cd "$(INSTALLED)" && rm -rf bin/shadefray libexec/shadefray share/shadefray share/doc/shadefray include/shadefray.h \
	    lib/libshadefray.a $(MUTATOR_LIBRARIES:build/%=%) lib/pkgconfig/shadefray.pc share/man/man1/shadefray.1 \
	    share/bash-completion/completions/shadefray

dist: ## Write the last commit to build/shadefray-VERSION.tar.gz
	@mkdir -p build
	git archive --prefix=shadefray-$(VERSION)/ -o build/shadefray-$(VERSION).tar.gz HEAD

.PHONY: install-check

install-check: ## Build and install from the tarball and from a clone, delete the sources, and use the result
	@tests/install/from_release.sh

# The example includes the header as an installed program would.
build/obj/lint/examples/%.ok: CPPFLAGS += -Icore/include
build/obj/lint/tests/released/%.ok: CPPFLAGS += -Icore/include

# The quick form of install-check: this tree, staged under build/.
.PHONY: run/install
run-tests: $(if $(findstring $(or $(ONLY),/),run/install),run/install)

run/install: all replay build/share/man/man1/shadefray.1
	@echo "  TEST  install"
	@rm -rf build/staged
	@$(MAKE) -s install DESTDIR=build/staged PREFIX=/usr
	@tests/install/use_installed.sh "$(CURDIR)/build/staged/usr"
	@$(MAKE) -s uninstall DESTDIR=build/staged PREFIX=/usr
	@! find build/staged -type f | grep .
