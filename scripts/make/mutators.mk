# The SPIR-V mutator for other people's fuzzers. Each library exports its engine's hooks and nothing else.

OBJCOPY ?= objcopy
MUTATOR_LIBRARIES := build/lib/libshadefray-libfuzzer.a build/lib/libshadefray-afl.so
MUTATOR_OBJECTS := build/obj/release/fuzzers/mutate/adapters/engine.o build/obj/release/all.a

all: $(MUTATOR_LIBRARIES)

# libFuzzer refers to its hooks weakly, which pulls nothing out of a real archive. So this is one relocatable object
# under an archive's name, as glibc's libmcheck.a is, and naming it on the link line is enough.
build/lib/libshadefray-libfuzzer.a: build/obj/release/fuzzers/mutate/adapters/libfuzzer.o $(MUTATOR_OBJECTS)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) -r -nostdlib $^ -o $@
	@$(OBJCOPY) --wildcard --localize-symbol='sf_*' $@

build/lib/libshadefray-afl.so: build/obj/release/fuzzers/mutate/adapters/afl.o $(MUTATOR_OBJECTS)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--exclude-libs,ALL $^ -lm -o $@

# The tests build another project's target with the real engines.
run/tests/cli/test_mutator_libraries: $(MUTATOR_LIBRARIES)
