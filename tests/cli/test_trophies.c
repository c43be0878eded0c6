/* Replays the real defects kept under crashes/, each where the version of the tool that has it is installed. */
#include "tests/support/test.h"

#include "fuzzers/system/files.h"
#include "fuzzers/triage/triage.h"

static void replay(void **state)
{
    struct sf_finding finding;
    struct sf_subject subject;
    const char *error = sf_finding_read(test_arena(), *state, &finding);

    if (error)
        fail_msg("%s", error);
    error = sf_subject_open(&subject, test_arena(), finding.subject_option, finding.subject_value, finding.timeout);
    if (error || strcmp(subject.version, finding.tool_version) != 0) {
        print_message("needs %s, but found %s\n", finding.tool_version, error ? error : subject.version);
        sf_subject_close(&subject);
        skip();
    }

    struct sf_outcome outcome = sf_case_survey(&subject, test_arena(), finding.trial).outcome;

    sf_subject_close(&subject);
    if (outcome.error)
        fail_msg("%s", outcome.error);
    /* Not the cause: the same version, built again, has other offsets. */
    assert_string_equal(sf_failure_name(outcome.failure), sf_failure_name(finding.outcome.failure));
}

int main(void)
{
    SF_VEC(struct CMUnitTest) tests = {0};
    sf_string_vec tools = {0}, folders = {0};

    sf_list_folder(test_arena(), "crashes", &tools);
    sf_vec_for (tool, &tools)
        if (sf_is_folder(*tool) && strcmp(*tool, "crashes/new") != 0)
            sf_list_folder(test_arena(), *tool, &folders);
    sf_vec_for (folder, &folders)
        if (sf_is_finding(test_arena(), *folder))
            sf_vec_push(test_arena(), &tests, (struct CMUnitTest){*folder, replay, .initial_state = (void *)*folder});
    return tests.count == 0 || _cmocka_run_group_tests("trophies", tests.data, tests.count, NULL, NULL);
}
