#include "tests/support/test.h"

#include "core/base/choices.h"
#include "core/base/floats.h"
#include "core/base/graph.h"
#include "core/base/map.h"
#include "core/base/text.h"

static void fill_forever(void *heap)
{
    struct sf_arena arena = {.heap = heap};
    sf_u32_vec numbers = {0};

    for (;;)
        sf_vec_push(&arena, &numbers, numbers.count);
}

TEST(running_out_of_memory_reaches_the_guard)
{
    struct sf_heap heap = {.limit = 1 << 20};

    assert_false(sf_heap_guard(&heap, fill_forever, &heap));
    assert_in_range(heap.held, 1, heap.limit);
    sf_heap_release(&heap);
}

TEST(a_reset_arena_reuses_its_memory)
{
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    size_t held = 0;

    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 1000; i++)
            memset(sf_alloc(&arena, 100, 3), 1, 300);
        sf_arena_reset(&arena);
        assert_true(round == 0 || heap.held == held);
        held = heap.held;
    }
    sf_heap_release(&heap);
}

TEST(a_map_keeps_every_key)
{
    struct sf_map map = {0};

    for (uint64_t key = 0; key < 5000; key++)
        sf_map_set(test_arena(), &map, key << 32, key + 1);
    for (uint64_t key = 0; key < 5000; key++)
        assert_int_equal(sf_map_get(&map, key << 32), key + 1);
    assert_int_equal(sf_map_get(&map, 7), 0);
}

TEST(text_grows_past_its_first_guess)
{
    struct sf_text text = {.arena = test_arena()};

    sf_text_printf(&text, "%500s", "x");
    sf_text_unsigned(&text, UINT64_MAX);
    assert_string_equal(text.data + 499, "x18446744073709551615");
}

TEST(every_half_float_round_trips)
{
    for (uint64_t bits = 0; bits <= 0xffff; bits++)
        if ((bits & 0x7fff) <= 0x7c00)
            assert_int_equal(sf_float_bits(sf_float_value(bits, 16), 16), bits);
    assert_int_equal(sf_float_bits(1 + 0x1p-11, 16), 0x3c00);
    assert_int_equal(sf_float_bits(1 + 0x3p-11, 16), 0x3c02);
    assert_int_equal(sf_float_bits(65520, 16), 0x7c00);
}

enum { NODES = 12 };

/* The definition: which nodes can be reached from node 0 without passing `removed`. */
static uint32_t reached_without(const struct sf_edge *edges, uint32_t edge_count, uint32_t removed)
{
    uint32_t reached = removed == 0 ? 0 : 1;

    for (int round = 0; round < NODES; round++)
        for (uint32_t i = 0; i < edge_count; i++)
            if (reached >> edges[i].from & 1 && edges[i].to != removed)
                reached |= 1u << edges[i].to;
    return reached;
}

TEST(dominators_match_their_definition)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct sf_choices choices = sf_choices_from_seed(seed, 0);
        struct sf_edge edges[30];
        uint32_t edge_count = sf_choose(&choices, SF_COUNT(edges));

        for (uint32_t i = 0; i < edge_count; i++) {
            edges[i].from = sf_choose(&choices, NODES);
            edges[i].to = sf_choose(&choices, NODES);
        }

        struct sf_graph graph = sf_graph_build(test_arena(), NODES, edges, edge_count);
        struct sf_dominators tree = sf_dominators_build(test_arena(), &graph, 0);
        uint32_t reachable = reached_without(edges, edge_count, NODES);

        for (uint32_t above = 0; above < NODES; above++) {
            uint32_t dominated = reachable & ~reached_without(edges, edge_count, above);

            for (uint32_t below = 0; below < NODES; below++)
                assert_int_equal(sf_dominates(&tree, above, below), dominated >> below & 1);
        }
    }
}

TEST(options_print_as_they_were_given)
{
    const char *given = "--target-env vulkan1.1 --scalar-block-layout --max-id-bound 9 --gfx 10.3 --wave 32";
    struct sf_options options = test_options(given);
    sf_string_vec words = {0};

    sf_options_to_words(test_arena(), &options, false, &words);
    assert_string_equal(sf_join(test_arena(), &words, " "), given);
    assert_non_null(sf_options_set(&options, "--wave", "48"));
    assert_int_equal(sf_gfx_find("GFX10_3"), SF_GFX10_3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_out_of_memory_reaches_the_guard),
        cmocka_unit_test(a_reset_arena_reuses_its_memory),
        cmocka_unit_test(a_map_keeps_every_key),
        cmocka_unit_test(text_grows_past_its_first_guess),
        cmocka_unit_test(every_half_float_round_trips),
        cmocka_unit_test(dominators_match_their_definition),
        cmocka_unit_test(options_print_as_they_were_given),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
