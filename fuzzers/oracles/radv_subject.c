/* --against radv[:GFX]: compiles with the real ACO, and holds each phase of its output to our operand rules. */
#include "core/base/text.h"
#include "fuzzers/oracles/aco_log.h"
#include "fuzzers/oracles/crash.h"
#include "fuzzers/oracles/driver_subject.h"

static const struct target {
    enum sf_gfx gfx;
    unsigned wave;
} targets[] = {
    {SF_GFX10_3, 64}, {SF_GFX11, 64}, {SF_GFX10, 64},   {SF_GFX9, 64},  {SF_GFX8, 64},
    {SF_GFX7, 64},    {SF_GFX6, 64},  {SF_GFX10_3, 32}, {SF_GFX11, 32}, {SF_GFX10, 32},
};

struct radv {
    enum sf_gfx only; /* from the subject's argument */
    struct sf_device devices[SF_COUNT(targets)];
};

static struct sf_device *device_for(struct radv *radv, enum sf_gfx gfx, unsigned wave)
{
    for (size_t i = 0; i < SF_COUNT(targets); i++)
        if ((!gfx || targets[i].gfx == gfx) && (!wave || targets[i].wave == wave))
            return &radv->devices[i];
    return NULL;
}

static const char *open_radv(struct sf_subject *subject)
{
    struct radv *radv = subject->state = SF_NEW(subject->arena, struct radv);
    struct sf_device_info info;

    for (size_t i = 0; i < SF_COUNT(targets); i++)
        radv->devices[i] = (struct sf_device){.gfx = targets[i].gfx, .wave = targets[i].wave};
    radv->only = subject->argument ? sf_gfx_find(subject->argument) : SF_GFX_UNSET;
    if (subject->argument && (!radv->only || !device_for(radv, radv->only, 0)))
        return sf_printf(subject->arena,
                         "radv takes a generation after the colon (6, 7, 8, 9, 10, 10.3 or 11), not '%s'",
                         subject->argument);

    const char *error = sf_driver_open(subject, device_for(radv, radv->only, 0), &info);

    if (!error)
        subject->version = info.driver;
    return error;
}

static void close_radv(struct sf_subject *subject)
{
    struct radv *radv = subject->state;

    for (size_t i = 0; i < SF_COUNT(targets); i++)
        sf_device_close(&radv->devices[i]);
}

static bool survey(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial)
{
    const struct radv *radv = subject->state;
    enum sf_gfx gfx = radv->only ? radv->only : trial->options.gfx;

    (void)arena;
    for (size_t i = 0; i < SF_COUNT(targets); i++) {
        if ((!gfx || targets[i].gfx == gfx) && (!trial->options.wave || targets[i].wave == trial->options.wave) &&
            index-- == 0) {
            trial->options.gfx = targets[i].gfx;
            trial->options.wave = targets[i].wave;
            return true;
        }
    }
    return false;
}

static void vary(struct sf_subject *subject, struct sf_arena *arena, struct sf_choices *choices, struct sf_trial *trial)
{
    uint32_t count = 0;

    for (struct sf_trial probe = *trial; survey(subject, arena, count, &probe); probe = *trial)
        count++;
    survey(subject, arena, sf_choose(choices, count), trial);
}

/* ACO's messages end in the offending instruction, whose ids and registers move as the case shrinks. */
static void judge_complaint(struct sf_arena *arena, const char *complaint, struct sf_outcome *outcome)
{
    const char *colon = strstr(complaint, ": "), *equals = strstr(complaint, " = ");
    const char *statement = colon ? sf_copy(arena, complaint, (size_t)(colon - complaint)) : complaint;
    const char *opcode = equals ? sf_copy(arena, equals + 3, strcspn(equals + 3, " ")) : NULL;

    outcome->failure = outcome->failure ? outcome->failure : SF_FAILURE_INVALID_OUTPUT;
    outcome->cause = sf_printf(arena, "ACO: %s%s%s", sf_message_shape(arena, statement), opcode ? ", at " : "",
                               opcode ? opcode : "");
    outcome->summary = sf_printf(arena, "ACO reports an error of its own: %s", complaint);
}

static void judge_programs(struct sf_arena *arena, const struct sf_trial *trial, struct sf_bytes programs,
                           struct sf_outcome *outcome)
{
    struct sf_options options = trial->options;
    struct sf_report report = {.arena = arena};

    /* The headers have each shader's real wave size. */
    options.wave = 0;
    sf_gpu_format.check(programs, &options, &report);

    const struct sf_diagnostic *breach = sf_report_first_error(&report);

    outcome->error = programs.size ? report.error : "RADV printed no ACO program; is RADV_DEBUG=llvm set?";
    outcome->compared = sf_report_verdict(&report) != SF_UNSUPPORTED;
    if (!breach)
        return;
    outcome->failure = SF_FAILURE_RULE;
    outcome->cause = breach->rule->id;
    outcome->summary = sf_printf(arena, "ACO's output breaks %s: %s", breach->rule->id, breach->message);
    outcome->log = breach->excerpt;
}

static void judge(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                  struct sf_outcome *outcome)
{
    struct radv *radv = subject->state;
    enum sf_gfx gfx = radv->only ? radv->only : trial->options.gfx;
    struct sf_device *device = device_for(radv, gfx, trial->options.wave);

    if (!device) {
        outcome->error = "radv compiles for GFX6 to GFX11, and for wave32 from GFX10 on";
        return;
    }
    if (sf_driver_refuse_misuse(arena, trial->program.bytes, outcome))
        return;
    device->timeout = subject->timeout;

    struct sf_device_result result = sf_device_compile(arena, device, trial->program.bytes);
    struct sf_aco_log log = sf_aco_log_read(arena, device, &result);
    bool ended_early = sf_driver_judge_result(arena, "RADV", &result, outcome);

    if (log.complaint && outcome->failure != SF_FAILURE_HANG)
        judge_complaint(arena, log.complaint, outcome);
    else if (!ended_early)
        judge_programs(arena, trial, log.programs, outcome);
    if (outcome->failure) {
        sf_string_vec environment = sf_device_environment(arena, device);

        outcome->summary =
            sf_printf(arena, "%s (GFX%s, wave%u)", outcome->summary, sf_gfx_name(device->gfx), device->wave);
        outcome->commands =
            sf_printf(arena, "# Needs no GPU. PROGRAM is any that builds a pipeline from {in}.\n%s PROGRAM\n",
                      sf_shell_line(arena, &environment));
    }
}

const struct sf_subject_kind sf_radv_subject = {.name = "radv",
                                                .format = "spirv",
                                                .is_driver = true,
                                                .open = open_radv,
                                                .close = close_radv,
                                                .vary = vary,
                                                .survey = survey,
                                                .judge = judge};
