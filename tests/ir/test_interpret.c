/* Whole programs: what the interpreter computes, and what it declines to promise. */
#include "tests/ir/ir_test.h"

#include "core/ir/interpret/interpret.h"

enum { WORDS = 4 };

/* %100 to %103 are 0 to 3, %110 to %113 the offsets of the words, and %120 is the local invocation's index. %121 is a
 * condition that is not promised, though not undefined either. */
#define PROLOGUE                                                                                      \
    "%100:32 = const 0; %101:32 = const 1; %102:32 = const 2; %103:32 = const 3; %110:32 = const 0; " \
    "%111:32 = const 4; %112:32 = const 8; %113:32 = const 12; %120:32 = load_var @99; %121:32 = elect; "
#define SHADER(declarations, body) \
    "entry f0; var @99: u32 system builtin=29; " declarations "; function f0 () {; b0:; " PROLOGUE body "; }"
#define PUT(word, value) "store_ssbo %100, %11" #word ", " value "; "
#define GET(word) "load_ssbo %100, %11" #word
#define BARRIER "control_barrier scope=2 memory_scope=2 semantics=0x108; "

struct result {
    struct sf_execution run;
    const char *words; /* in decimal, with ? for one that is not wholly promised */
};

/* The buffer starts as 10, 11, 12, 13. */
static struct result run_with(const char *source, uint32_t groups, struct sf_exec_options options)
{
    uint8_t data[4 * WORDS] = {10, [4] = 11, [8] = 12, [12] = 13};
    struct sf_buffer buffer = {SF_BUFFER_STORAGE, .size = sizeof data, .data = data};
    struct sf_launch launch = {{groups, 1, 1}, {&buffer, 1, 1}};
    const struct sf_ir_shader *shader = ir_valid_shader(test_arena(), ir_program(source).bytes);
    struct sf_execution run = sf_ir_execute(test_arena(), sf_ir_prepare(test_arena(), shader), &launch, &options);
    struct sf_text text = {.arena = test_arena()};

    for (uint32_t i = 0; i < WORDS; i++) {
        sf_text_add(&text, i ? " " : "");
        if (sf_buffer_promised_bits(&buffer, i) == UINT32_MAX)
            sf_text_unsigned(&text, sf_buffer_word(&buffer, i));
        else
            sf_text_add(&text, "?");
    }
    return (struct result){run, sf_text_string(&text)};
}

static struct result run(const char *source)
{
    return run_with(source, 1, (struct sf_exec_options){.fuel = 100000});
}

#define assert_words(source, expected) assert_string_equal(run(source).words, expected)

#define assert_outcome(source, expected)                 \
    do {                                                 \
        struct result result_ = run(source);             \
        assert_int_equal(result_.run.outcome, expected); \
        assert_non_null(result_.run.reason);             \
        assert_string_equal(result_.words, "? ? ? ?");   \
    } while (0)

/* Swaps two phis three times. */
#define SWAP_LOOP(inside)                                                                                     \
    "loop {; b1:; %0:32 = phi b0: %100, b4: %4; %1:32 = phi b0: %101, b4: %2; %2:32 = phi b0: %102, b4: %1; " \
    "%3:32 = uge %0, %103; if %3 {; b2:; break; } else {; b3:; }; b4:; " inside "; %4:32 = iadd %0, %101; }; b5:; "

TEST(phis_change_together)
{
    struct result result = run(SHADER("", SWAP_LOOP("") PUT(0, "%0") PUT(1, "%1") PUT(2, "%2")));

    assert_string_equal(result.words, "3 2 1 13");
    assert_int_equal(result.run.loop_iterations, 3);
}

TEST(registers_take_masks_indirects_and_packing)
{
    assert_words(SHADER("reg r0:32x2 length=3 global",
                        "r0[1 + %101] = mov %103.xx write_mask=2; %0:32x2 = mov r0[2]; " PUT(0, "%0")),
                 "? 3 12 13");
    assert_words(SHADER("reg r0:32 length=4 global packed",
                        "%0:32x3 = const 5, 6, 7; r0[1] = mov %0 write_mask=7; " PUT(0, "r0[%103]")),
                 "7 11 12 13");
    assert_outcome(SHADER("reg r0:32 length=3 global", "r0[%103] = mov %100"), SF_EXEC_UNDEFINED);
}

TEST(parameters_alias_their_arguments)
{
    assert_words(SHADER("type t0 = array u32, 2; type t1 = struct u32x3, t0; var @0: t1 private; var @1: u32 private; "
                        "function f1 (t0, u32) -> u32 {; param @2: t0 parameter location=0; "
                        "param @3: u32 parameter location=1; result @4: u32 parameter; b9:; %9:32 = const 7; "
                        "store_var @2[1], %9; copy_var @4, @3; }",
                        "call f1 @0.1, @0.1[%101] -> @1; %0:32 = load_var @1; " PUT(0, "%0")),
                 "7 11 12 13");
}

TEST(locals_are_undefined_on_every_call)
{
    assert_words(SHADER("var @0: u32 private; function f1 () {; var @1: u32 local; b9:; copy_var @0, @1; "
                        "%9:32 = const 7; store_var @1, %9; }",
                        "call f1; call f1; %0:32 = load_var @0; " PUT(0, "%0")),
                 "? 11 12 13");
}

TEST(an_open_branch_spoils_only_what_it_may_write)
{
    assert_words(
        SHADER("", "if %121 {; b1:; " PUT(0, "%101") "} else {; b2:; " PUT(1, "%101") "}; b3:; " PUT(2, "%102")),
        "? ? 2 13");
    assert_words(SHADER("", "if %121 {; b1:; } else {; b2:; }; b3:; %0:32 = phi b1: %101, b2: %102; " PUT(0, "%0")),
                 "? 11 12 13");
    assert_words(SHADER("", PUT(0, "%101") "if %121 {; b1:; return; } else {; b2:; }; b3:; " PUT(1, "%101")),
                 "1 ? 12 13");
    /* Each way must start from the same state, or the second would write the wrong word. */
    assert_words(SHADER("reg r0:32 global", "r0 = mov %111; if %121 {; b1:; store_ssbo %100, r0, %100; r0 = mov %112; "
                                            "} else {; b2:; store_ssbo %100, r0, %100; r0 = mov %113; }; b3:"),
                 "10 0 12 13");
}

TEST(an_open_exit_from_a_counted_loop_is_followed)
{
    assert_words(SHADER("",
                        "loop {; b1:; %0:32 = phi b0: %100, b6: %4; %3:32 = uge %0, %102; if %3 {; b2:; break; "
                        "} else {; b3:; }; b4:; if %121 {; b7:; break; } else {; b8:; }; b6:; %5:32 = imul %0, %111; "
                        "store_ssbo %100, %5, %0; %4:32 = iadd %0, %101; }; b5:; " PUT(3, "%103")),
                 "? ? 12 3");
    assert_outcome(SHADER("", "loop {; b1:; if %121 {; b2:; break; } else {; b3:; }; b4:; }; b5:"), SF_EXEC_UNDECIDED);
}

TEST(undefined_behaviour_promises_nothing)
{
    assert_outcome(SHADER("", "%0:32 = udiv %101, %100"), SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("", "%0:32 = udiv %101, %121"), SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("", "%0:32 = undef; %1:32 = ieq %0, %100; if %1 {; b1:; } else {; b2:; }; b3:"),
                   SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("", "%0:32x2 = " GET(3)), SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("", "store_ssbo %100, %101, %100"), SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("", "store_ssbo %101, %100, %100"), SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("var @0: u32x2 private", "%0:32 = load_var @0[2]"), SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("", "if %121 {; b1:; unreachable; } else {; b2:; }; b3:"), SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("", "store_ssbo %100, %121, %100"), SF_EXEC_UNDECIDED);
    assert_outcome(SHADER("", "loop {; b1:; }; b2:"), SF_EXEC_OUT_OF_FUEL);
}

TEST(undefined_behaviour_can_be_contained)
{
    const char *source = SHADER("", "%0:32 = udiv %101, %100; %1:32x2 = " GET(3) "; " PUT(0, "%0") PUT(1, "%1"));
    struct sf_exec_options options = {.contain_undefined_arithmetic = true, .contain_wild_reads = true};

    assert_string_equal(run_with(source, 1, options).words, "? 13 ? 13");
}

TEST(what_cannot_run_says_so)
{
    assert_outcome(SHADER("", "discard"), SF_EXEC_CANNOT_RUN);
    assert_outcome(SHADER("", "%0:32 = load_ssbo %100, %100 binding=1"), SF_EXEC_CANNOT_RUN);
    assert_outcome(SHADER("function f1 ()", "call f1"), SF_EXEC_CANNOT_RUN);
    assert_outcome(SHADER("type t0 = array u32x4, 4000000000; var @0: t0 private", ""), SF_EXEC_CANNOT_RUN);
    assert_outcome(SHADER("workgroup 4000000000, 4000000000, 4000000000", ""), SF_EXEC_CANNOT_RUN);
}

#define ONLY(invocation, body) \
    "%50:32 = ieq %120, %10" #invocation "; if %50 {; b50:; " body "} else {; b51:; }; b52:; "

TEST(races_are_not_promised)
{
    assert_words(SHADER("workgroup 3", "%0:32 = imul %120, %111; store_ssbo %100, %0, %120"), "0 1 2 13");
    assert_words(SHADER("workgroup 2", PUT(0, "%120")), "? 11 12 13");
    assert_string_equal(run_with(SHADER("", PUT(0, "%101")), 2, (struct sf_exec_options){0}).words, "? 11 12 13");
    /* The reader runs first, and then the writer does. */
    assert_words(SHADER("workgroup 2", "%0:32 = " GET(3) "; %1:32 = ieq %120, %100; if %1 {; b1:; " PUT(
                                           0, "%0") "} else {; b2:; " PUT(3, "%101") "}; b3:"),
                 "? 11 12 1");
    assert_words(SHADER("workgroup 2",
                        "if %120 {; b1:; %0:32 = " GET(3) "; " PUT(0, "%0") "} else {; b2:; " PUT(3, "%101") "}; b3:"),
                 "? 11 12 1");
}

#define EXCHANGE(barrier)                                                                            \
    SHADER("workgroup 2; type t0 = array u32, 2; var @0: t0 shared",                                 \
           "store_var @0[%120], %120; " barrier "%0:32 = isub %101, %120; %1:32 = load_var @0[%0]; " \
           "%2:32 = imul %120, %111; store_ssbo %100, %2, %1")

TEST(barriers_order_shared_memory)
{
    assert_words(EXCHANGE(BARRIER), "1 0 12 13");
    assert_words(EXCHANGE("memory_barrier memory_scope=1 semantics=0x108; control_barrier scope=2; "), "1 0 12 13");
    assert_words(EXCHANGE(""), "? ? 12 13");
    assert_words(EXCHANGE("control_barrier scope=2; "), "? ? 12 13");
    assert_outcome(SHADER("workgroup 2", ONLY(1, BARRIER)), SF_EXEC_UNDEFINED);
    assert_outcome(SHADER("workgroup 2", "if %121 {; b1:; " BARRIER "} else {; b2:; }; b3:"), SF_EXEC_UNDECIDED);
}

#define ATOMIC(result, operation) result ":32 = ssbo_atomic %100, %110, %103, %100 atomic=" operation "; "

TEST(atomics_are_promised_where_order_does_not_matter)
{
    assert_words(SHADER("", ATOMIC("%0", "iadd") ATOMIC("%1", "exchange") ATOMIC("%2", "compare_exchange") PUT(1, "%0")
                                PUT(2, "%1") PUT(3, "%2")),
                 "3 10 13 3");
    assert_words(SHADER("workgroup 4", ATOMIC("%0", "iadd")), "22 11 12 13");
    assert_words(SHADER("workgroup 4", ATOMIC("%0", "iadd") ONLY(0, PUT(1, "%0"))), "22 ? 12 13");
    assert_words(SHADER("workgroup 2", ATOMIC("%0", "iadd") ATOMIC("%1", "ixor")), "? 11 12 13");
    assert_words(SHADER("workgroup 2", ATOMIC("%0", "exchange")), "? 11 12 13");
}

TEST(an_atomic_needs_a_scope_that_covers_its_rivals)
{
    struct sf_exec_options options = {0};

    assert_string_equal(run_with(SHADER("", ATOMIC("%0", "iadd memory_scope=1")), 2, options).words, "16 11 12 13");
    assert_string_equal(run_with(SHADER("", ATOMIC("%0", "iadd memory_scope=2")), 2, options).words, "? 11 12 13");
    assert_words(SHADER("workgroup 2", ATOMIC("%0", "iadd memory_scope=2")), "16 11 12 13");
    assert_words(SHADER("workgroup 2", ATOMIC("%0", "iadd memory_scope=4")), "? 11 12 13");
}

/* (2^30 - 2^30) + 1 is 0 when it is reassociated, even with the difference kept in a buffer. */
TEST(rearrangement_is_followed_through_memory)
{
    assert_words(SHADER("floats preserve_specials 32",
                        "%0:32 = const 0x4e800000; %1:32 = const 0x3f800000; %2:32 = fsub %0, %0; " PUT(
                            0, "%2") "%3:32 = " GET(0) "; %4:32 = fadd %3, %1; " PUT(1, "%4")),
                 "0 ? 12 13");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phis_change_together),
        cmocka_unit_test(registers_take_masks_indirects_and_packing),
        cmocka_unit_test(parameters_alias_their_arguments),
        cmocka_unit_test(locals_are_undefined_on_every_call),
        cmocka_unit_test(an_open_branch_spoils_only_what_it_may_write),
        cmocka_unit_test(an_open_exit_from_a_counted_loop_is_followed),
        cmocka_unit_test(undefined_behaviour_promises_nothing),
        cmocka_unit_test(undefined_behaviour_can_be_contained),
        cmocka_unit_test(what_cannot_run_says_so),
        cmocka_unit_test(races_are_not_promised),
        cmocka_unit_test(barriers_order_shared_memory),
        cmocka_unit_test(atomics_are_promised_where_order_does_not_matter),
        cmocka_unit_test(an_atomic_needs_a_scope_that_covers_its_rivals),
        cmocka_unit_test(rearrangement_is_followed_through_memory),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
