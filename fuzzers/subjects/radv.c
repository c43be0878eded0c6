/* --against radv[:GFX]: compiles with the real ACO, and hands back each phase of its work as a dump. */
#include "core/base/text.h"
#include "fuzzers/subjects/aco_log.h"
#include "fuzzers/subjects/driver.h"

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
static void confess(struct sf_arena *arena, const char *complaint, struct sf_compilation *compilation)
{
    const char *colon = strstr(complaint, ": "), *equals = strstr(complaint, " = ");
    const char *statement = colon ? sf_copy(arena, complaint, (size_t)(colon - complaint)) : complaint;
    const char *opcode = equals ? sf_printf(arena, ", at %.*s", (int)strcspn(equals + 3, " "), equals + 3) : "";

    compilation->confession.cause = sf_printf(arena, "ACO: %s%s", sf_message_shape(arena, statement), opcode);
    compilation->confession.summary = sf_printf(arena, "ACO reports an error of its own: %s", complaint);
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    struct radv *radv = subject->state;
    struct sf_device *device = device_for(radv, radv->only ? radv->only : trial->options.gfx, trial->options.wave);

    compilation->tool = "RADV";
    if (!device)
        compilation->attempt = (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE,
                                                   "radv compiles for GFX6 to GFX11, and for wave32 from GFX10 on"};
    if (!device || sf_driver_refuse_misuse(arena, trial->program.bytes, compilation))
        return;
    device->timeout = subject->timeout;
    compilation->attempt = sf_device_compile(arena, device, trial->program.bytes);

    struct sf_aco_log log = sf_aco_log_read(arena, device, compilation->attempt.log);
    sf_string_vec environment = sf_device_environment(arena, device);

    if (log.complaint)
        confess(arena, log.complaint, compilation);
    else if (compilation->attempt.status == SF_ATTEMPT_DONE && !log.programs.size)
        compilation->attempt =
            (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, "RADV printed no ACO program; is RADV_DEBUG=llvm set?"};
    compilation->dump = (struct sf_program){&sf_gpu_format, log.programs};
    compilation->setting = sf_printf(arena, "GFX%s, wave%u", sf_gfx_name(device->gfx), device->wave);
    compilation->commands =
        sf_printf(arena, "# Needs no GPU. PROGRAM is any that builds a pipeline from {in}.\n%s PROGRAM\n",
                  sf_shell_line(arena, &environment));
}

const struct sf_subject_kind sf_radv_subject = {.name = "radv",
                                                .format = "spirv",
                                                .is_driver = true,
                                                .open = open_radv,
                                                .close = close_radv,
                                                .vary = vary,
                                                .survey = survey,
                                                .compile = compile};
