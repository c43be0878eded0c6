/* What a campaign does with a failure at sight: count it, keep it for triage, or let it go. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "fuzzers/campaign/intake.h"
#include "fuzzers/triage/released.h"
#include "tests/support/shell.h"
#include "tests/support/spirv.h"

static struct sf_intake open_intake(struct sf_campaign *campaign, const char *folder)
{
    struct sf_intake intake;

    *campaign = (struct sf_campaign){"--consumer",
                                     "true {in}",
                                     "true",
                                     "",
                                     .timeout = 1,
                                     .folder = shell_path(folder),
                                     .progress = SF_NEW(test_arena(), struct sf_campaign_progress)};
    campaign->backlog = sf_backlog_open(test_arena(), campaign->folder, "true", &campaign->progress->backlog);
    assert_null(sf_intake_open(&intake, test_arena(), campaign));
    return intake;
}

static struct sf_case crash(struct sf_intake *intake, const char *cause, const char *released_cause)
{
    return (struct sf_case){
        &intake->subject,
        {{&sf_spirv_format, sf_bytes_of("any")}, test_options("")},
        {SF_FAILURE_CRASH, .cause = cause, .released_cause = released_cause, .summary = cause, .log = ""}};
}

static void take_in(struct sf_intake *intake, struct sf_case failing, unsigned count)
{
    struct sf_arena scratch = {.heap = test_arena()->heap};

    for (unsigned i = 0; i < count; i++) {
        sf_intake_take(intake, &scratch, &failing, &(struct sf_finding){.program_index = i});
        sf_arena_reset(&scratch);
    }
}

TEST(a_full_backlog_still_keeps_samples_of_a_new_sort)
{
    struct sf_campaign campaign;
    struct sf_intake intake = open_intake(&campaign, "full");

    take_in(&intake, crash(&intake, "common", NULL), SF_BACKLOG_LIMIT + 7);
    assert_int_equal(sf_campaign_count(&campaign, SF_DROPPED), 7);
    take_in(&intake, crash(&intake, "rare", NULL), SF_SAMPLES_PER_GROUP + 1);
    assert_int_equal(sf_campaign_count(&campaign, SF_DROPPED), 8);
    assert_int_equal(sf_backlog_tidy(test_arena(), &campaign.backlog), SF_BACKLOG_LIMIT + SF_SAMPLES_PER_GROUP);
    sf_intake_close(&intake);
}

TEST(of_two_defects_with_one_stack_only_the_first_releases_signature_silences_both)
{
    struct sf_campaign campaign;
    struct sf_intake intake = open_intake(&campaign, "one-stack");
    struct sf_case first = crash(&intake, "a message", "a stack"), second = crash(&intake, "another", "a stack");
    struct sf_case as_released = crash(&intake, "a stack", NULL);
    struct sf_finding signed_first = {0};

    sf_triage_sign(test_arena(), &first, &signed_first);
    sf_intake_remember(&intake, &first, &signed_first);
    sf_vec_push(test_arena(), &campaign.known, signed_first.signature);
    take_in(&intake, crash(&intake, "a message", "another stack"), 1);
    take_in(&intake, second, 1);
    assert_int_equal(sf_campaign_count(&campaign, SF_SILENCED), 1);
    assert_int_equal(sf_backlog_count(&campaign.backlog), 1);

    sf_vec_push(test_arena(), &campaign.known,
                sf_released_signature(test_arena(), &intake.subject, &as_released.trial, &as_released.outcome, NULL));
    take_in(&intake, second, 1);
    assert_int_equal(sf_campaign_count(&campaign, SF_SILENCED), 2);
    sf_intake_close(&intake);
}

/* Or triage would hand it from one group to the other for ever. */
TEST(a_case_from_the_backlog_belongs_to_the_group_that_it_waited_in)
{
    struct sf_campaign campaign;
    struct sf_intake intake = open_intake(&campaign, "stays");
    struct sf_case failing = crash(&intake, "a message", "a stack");
    struct sf_finding taken = {0};
    struct sf_group *group = sf_intake_take(&intake, test_arena(), &failing, &taken).group;

    assert_true(sf_backlog_take(test_arena(), &campaign.backlog, group, &taken));
    failing = (struct sf_case){&intake.subject, taken.trial, taken.outcome};
    assert_ptr_equal(sf_intake_look_at(&intake, test_arena(), &failing, &taken).group, group);
    sf_intake_close(&intake);
}

static struct sf_case hang(struct sf_intake *intake, const char *loop_control)
{
    const char *text = sf_printf(test_arena(),
                                 "%%1 = OpTypeVoid\n%%2 = OpTypeFunction %%1\n%%3 = OpFunction %%1 None %%2\n"
                                 "%%4 = OpLabel\nOpLoopMerge %%4 %%4 %s\nOpBranch %%4\nOpFunctionEnd\n",
                                 loop_control);

    return (struct sf_case){&intake->subject,
                            {{&sf_spirv_format, test_assemble(text, "")}, test_options("")},
                            {SF_FAILURE_HANG, .cause = ""}};
}

TEST(a_hang_that_needs_a_hint_hides_none_that_has_no_hint)
{
    struct sf_campaign campaign;
    struct sf_intake intake = open_intake(&campaign, "hints");
    struct sf_case hinted = hang(&intake, "Unroll"), plain = hang(&intake, "None");
    struct sf_finding slow = {0}, seen = {.signature = "hang-true-00000000"};

    assert_ptr_not_equal(sf_intake_look_at(&intake, test_arena(), &hinted, &slow).group,
                         sf_intake_look_at(&intake, test_arena(), &plain, &slow).group);
    seen.released_signature =
        sf_released_signature(test_arena(), &intake.subject, &hinted.trial, &hinted.outcome, NULL);
    sf_intake_remember(&intake, &hinted, &seen);
    sf_vec_push(test_arena(), &campaign.known, seen.signature);
    assert_non_null(sf_intake_look_at(&intake, test_arena(), &hinted, &slow).signature);
    assert_null(sf_intake_look_at(&intake, test_arena(), &plain, &slow).signature);
    sf_intake_close(&intake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_backlog_still_keeps_samples_of_a_new_sort),
        cmocka_unit_test(of_two_defects_with_one_stack_only_the_first_releases_signature_silences_both),
        cmocka_unit_test(a_case_from_the_backlog_belongs_to_the_group_that_it_waited_in),
        cmocka_unit_test(a_hang_that_needs_a_hint_hides_none_that_has_no_hint),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
