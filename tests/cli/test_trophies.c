/* Replays the real defects kept under crashes/, each where the version of the tool that has it is installed. */
#include "tests/support/test.h"

#include "fuzzers/subjects/tool.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/triage.h"

enum { MOST_TRIES = 10 };

struct tool {
    sf_string_vec cases;
    bool is_installed, has_run;
};

struct trophy {
    const char *folder;
    struct tool *tool;
};

/* False, with the subject closed, when the tool is not there. */
static bool open_case(const char *folder, struct sf_finding *finding, struct sf_subject *subject)
{
    const char *error = sf_finding_read(test_arena(), folder, finding);

    if (error)
        fail_msg("%s", error);
    error = sf_subject_open(subject, test_arena(), finding->subject_option, finding->subject_value, finding->timeout);
    if (error) {
        print_message("needs %s: %s\n", finding->tool_version, error);
        sf_subject_close(subject);
    } else if (subject->translators && subject->kind->name[0] == '-') {
        /* shadefray runs a user's command only as it was given, so it does not know the version. */
        subject->version = sf_printf(test_arena(), "%s %s", subject->translators,
                                     sf_tool_version(subject, subject->translators, "--version"));
    }
    return !error;
}

static struct sf_outcome replay_and_close(struct sf_subject *subject, const struct sf_finding *finding)
{
    struct sf_outcome outcome = sf_case_survey(subject, test_arena(), finding->trial).outcome;

    sf_subject_close(subject);
    return outcome;
}

static void replay(void **state)
{
    const struct trophy *trophy = *state;
    struct sf_finding finding;
    struct sf_subject subject;

    if (!open_case(trophy->folder, &finding, &subject))
        skip();
    trophy->tool->is_installed = true;
    if (strcmp(subject.version, finding.tool_version) != 0) {
        print_message("needs %s, but found %s\n", finding.tool_version, subject.version);
        sf_subject_close(&subject);
        skip();
    }

    struct sf_outcome outcome = replay_and_close(&subject, &finding);

    /* RADV 26.2 reports ACO's errors through a wild pointer, and so dies of about one in seven. */
    for (unsigned tries = 1; tries < MOST_TRIES && outcome.failure == SF_FAILURE_CRASH &&
                             finding.outcome.failure == SF_FAILURE_INVALID_OUTPUT;
         tries++) {
        assert_true(open_case(trophy->folder, &finding, &subject));
        outcome = replay_and_close(&subject, &finding);
    }
    trophy->tool->has_run = true;
    if (outcome.error)
        fail_msg("%s", outcome.error);
    /* Not the cause: the same version, built again, has other offsets. */
    assert_string_equal(sf_failure_name(outcome.failure), sf_failure_name(finding.outcome.failure));
}

/* Skipping every case would hide a broken subject, so a version that no case names must still have one defect. */
static void something_ran(void **state)
{
    const struct tool *tool = *state;

    if (!tool->is_installed)
        skip();
    if (tool->has_run)
        return;
    sf_vec_for (folder, &tool->cases) {
        struct sf_finding finding;
        struct sf_subject subject;

        if (open_case(*folder, &finding, &subject) &&
            replay_and_close(&subject, &finding).failure == finding.outcome.failure)
            return;
    }
    fail_msg("the tool is installed, but no case names its version or fails on it");
}

int main(void)
{
    SF_VEC(struct CMUnitTest) tests = {0};
    sf_string_vec names = {0};

    sf_list_folder(test_arena(), "crashes", &names);
    sf_vec_for (name, &names) {
        struct tool *tool = SF_NEW(test_arena(), struct tool);
        sf_string_vec folders = {0};

        if (sf_is_folder(*name) && strcmp(*name, "crashes/new") != 0)
            sf_list_folder(test_arena(), *name, &folders);
        sf_vec_for (folder, &folders) {
            if (!sf_is_finding(test_arena(), *folder))
                continue;

            struct trophy *trophy = sf_copy(test_arena(), &(struct trophy){*folder, tool}, sizeof *trophy);

            sf_vec_push(test_arena(), &tool->cases, *folder);
            sf_vec_push(test_arena(), &tests, (struct CMUnitTest){*folder, replay, .initial_state = trophy});
        }
        if (tool->cases.count)
            sf_vec_push(test_arena(), &tests, (struct CMUnitTest){*name, something_ran, .initial_state = tool});
    }
    return tests.count == 0 || _cmocka_run_group_tests("trophies", tests.data, tests.count, NULL, NULL);
}
