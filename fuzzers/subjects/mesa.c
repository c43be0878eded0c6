/* --against DRIVER[:CHIP] for each row of sf_drivers: compiles with no GPU, and hands back the driver's NIR and each
 * phase of ACO's work as dumps. RADV's compute shaders are also run, on the emulator. */
#include "core/base/text.h"
#include "core/gpu/execute/kernel.h"
#include "fuzzers/execute/capture.h"
#include "fuzzers/execute/emulator.h"
#include "fuzzers/subjects/aco_log.h"
#include "fuzzers/subjects/driver.h"

/* Where results can be compared, this share of programs does without the generator's features that would prevent it. */
enum { EMULATED_SHARE = 75 };

/* A chip at one wave size, with a worker of its own. */
struct target {
    struct sf_device device;
    enum { UNTRIED, OFFERED, LACKING } state; /* an older driver lacks the newer chips */
};

struct mesa {
    const struct sf_driver *driver;
    const struct sf_chip *only; /* from the subject's argument */
    SF_VEC(struct target) targets;
};

static bool is_wanted(const struct mesa *mesa, const struct target *target, const struct sf_trial *trial)
{
    const struct sf_chip *chip = target->device.chip;

    if (chip->gfx && trial->options.wave && target->device.wave != trial->options.wave)
        return false;
    if (mesa->only)
        return chip == mesa->only;
    if (trial->chip)
        return chip == sf_chip_named(mesa->driver, trial->chip);
    return chip->is_usual && (!chip->gfx || !trial->options.gfx || chip->gfx == trial->options.gfx);
}

/* NULL when there is none. */
static struct sf_device *first_wanted(const struct mesa *mesa, const struct sf_trial *trial)
{
    sf_vec_for (target, &mesa->targets)
        if (is_wanted(mesa, target, trial))
            return &target->device;
    return NULL;
}

static void add_targets(struct sf_subject *subject, struct mesa *mesa)
{
    struct sf_device device = {.driver = mesa->driver, .manifest = subject->tool};

    for (device.chip = mesa->driver->chips; device.chip->name; device.chip++) {
        device.wave = device.chip->gfx ? 64 : 0;
        sf_vec_push(subject->arena, &mesa->targets, (struct target){device});
        device.wave = 32;
        if (device.chip->gfx >= SF_GFX10)
            sf_vec_push(subject->arena, &mesa->targets, (struct target){device});
    }
}

static const char *open_mesa(struct sf_subject *subject)
{
    struct mesa *mesa = subject->state = SF_NEW(subject->arena, struct mesa);
    const struct sf_driver *driver = mesa->driver = sf_driver_named(subject->kind->name);
    struct sf_device_info info;

    add_targets(subject, mesa);
    mesa->only = subject->argument ? sf_chip_named(driver, subject->argument) : NULL;
    if (subject->argument && !mesa->only)
        return sf_printf(subject->arena, "after the colon, %s takes %sa chip (%s), not '%s'", driver->name,
                         driver->chips->gfx ? "a GFX level or " : "", sf_chip_names(subject->arena, driver),
                         subject->argument);

    const char *error = sf_driver_open(subject, first_wanted(mesa, &(struct sf_trial){0}), &info);

    if (!error)
        subject->version = info.driver;
    return error;
}

static void close_mesa(struct sf_subject *subject)
{
    struct mesa *mesa = subject->state;

    sf_vec_for (target, &mesa->targets)
        sf_device_close(&target->device);
}

static bool is_offered(struct sf_arena *arena, struct target *target)
{
    struct sf_device_info info;

    if (target->state == UNTRIED)
        target->state = sf_device_describe(arena, &target->device, &info).status == SF_ATTEMPT_DONE ? OFFERED : LACKING;
    return target->state == OFFERED;
}

static bool survey(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial)
{
    const struct mesa *mesa = subject->state;

    sf_vec_for (target, &mesa->targets) {
        if (is_wanted(mesa, target, trial) && is_offered(arena, target) && index-- == 0) {
            trial->chip = target->device.chip->name;
            trial->options.gfx = target->device.chip->gfx;
            trial->options.wave = target->device.wave;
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
    if (trial->options.gfx >= SF_OLDEST_EMULATED && sf_chance(choices, EMULATED_SHARE))
        for (const char *const *feature = sf_not_emulated; *feature; feature++)
            sf_vec_push(arena, &trial->without, *feature);
}

static void read_aco_log(struct sf_arena *arena, const struct sf_device *device, struct sf_device_waves waves,
                         struct sf_compilation *compilation)
{
    struct sf_aco_log log = sf_aco_log_read(arena, device, waves, compilation->attempt.log);

    if (log.complaint) {
        compilation->confession.cause = log.cause;
        compilation->confession.released_cause = log.released_cause;
        compilation->confession.summary = sf_printf(arena, "ACO reports an error of its own: %s", log.complaint);
    } else if (compilation->attempt.status == SF_ATTEMPT_DONE && !log.programs.size) {
        compilation->attempt =
            (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, "RADV printed no ACO program; is RADV_DEBUG=llvm set?"};
    }
    sf_vec_push(arena, &compilation->dumps, (struct sf_program){&sf_gpu_format, log.programs});
    compilation->setting =
        sf_printf(arena, "%s, GFX%s, wave%u", device->chip->name, sf_gfx_name(device->chip->gfx), device->wave);
}

static void add_kernel(struct sf_arena *arena, const struct sf_device *device, const struct sf_trial *trial,
                       const struct sf_pipeline_report *report, struct sf_compilation *compilation)
{
    struct sf_bytes kernel, *log = &compilation->attempt.log;
    const char *refusal = sf_capture_kernel(arena, device, report, *log, &kernel);
    const uint8_t *packets = sf_bytes_find(*log, "\n------------------ ");

    /* They would drown the rest in a report. */
    if (packets)
        *log = sf_copy_bytes(arena, (struct sf_bytes){log->data, (size_t)(packets - log->data)});
    /* Sound dumps must not hide that a wrong result was not replayed, or that a dispatch could not be read. */
    if (trial->inputs || (device->chip->gfx >= SF_OLDEST_EMULATED && !report->no_kernel))
        compilation->not_run = refusal;
    if (refusal)
        return;
    sf_vec_push(arena, &compilation->texts,
                (struct sf_source_text){"reduced.kernel", kernel,
                                        "The kernel, which `shadefray run reduced.kernel --inputs inputs.json` runs"});
    compilation->executor = sf_emulator_executor(arena, kernel);
}

/* Nothing executes under the shim, so results need the chip itself, and only the choice of driver and wave size. */
static void add_commands(struct sf_arena *arena, const struct sf_device *device, struct sf_compilation *compilation)
{
    sf_string_vec environment = sf_device_environment(arena, device), on_hardware = {0};

    sf_vec_for (setting, &environment)
        if (sf_starts_with(*setting, "MESA_") || sf_starts_with(*setting, "VK_") ||
            sf_starts_with(*setting, "RADV_PERFTEST="))
            sf_vec_push(arena, &on_hardware, *setting);
    compilation->commands = sf_printf(
        arena, "# Needs no GPU.\n# PROGRAM is any that builds a pipeline from a shader.\nenv %s PROGRAM {in}\n",
        sf_shell_line(arena, &environment));
    compilation->commands_to_run =
        sf_printf(arena, "# Needs a GPU like %s.\n# PROGRAM is any that runs a shader.\nenv %s PROGRAM {in}\n",
                  device->chip->name, sf_shell_line(arena, &on_hardware));
}

static const char *why_no_target(struct sf_arena *arena, const struct mesa *mesa, const struct sf_trial *trial)
{
    if (!mesa->only && trial->chip && !sf_chip_named(mesa->driver, trial->chip))
        return sf_printf(arena, "the finding's chip is none of those known for %s: %s", mesa->driver->name,
                         sf_chip_names(arena, mesa->driver));
    return "that generation has no wave32, which came with GFX10";
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    struct mesa *mesa = subject->state;
    struct sf_device *device = first_wanted(mesa, trial);
    struct sf_pipeline_report report;

    compilation->tool = mesa->driver->title;
    /* The driver reads its switches when it starts. */
    if (device && device->aco_switches != trial->switches) {
        sf_device_close(device);
        device->aco_switches = trial->switches;
    }
    if (!device)
        compilation->attempt = (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, why_no_target(arena, mesa, trial)};
    if (!device || !sf_driver_compile(subject, arena, device, trial, compilation, &report))
        return;

    compilation->setting = device->chip->name;
    add_commands(arena, device, compilation);
    if (device->chip->gfx)
        read_aco_log(arena, device, report.waves, compilation);
    if (compilation->attempt.status == SF_ATTEMPT_DONE)
        add_kernel(arena, device, trial, &report, compilation);
}

static void add_alternative(struct sf_arena *arena, sf_alternative_vec *alternatives, const char *label,
                            const struct sf_device *device, struct sf_trial trial)
{
    struct sf_launch *inputs = sf_copy(arena, trial.inputs, sizeof *inputs);

    inputs->subgroup_size = device ? device->wave : 0;
    trial.inputs = inputs;
    trial.chip = device ? device->chip->name : NULL;
    trial.options.gfx = device ? device->chip->gfx : SF_GFX_UNSET;
    trial.options.wave = inputs->subgroup_size;
    sf_vec_push(
        arena, alternatives,
        (struct sf_alternative){label, device ? device->driver->name : "vulkan:lavapipe", device != NULL, trial});
}

/* A switch points at a pass of ACO's, a chip at a generation's code, and lavapipe at the NIR that it shares. */
static void list_alternatives(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                              sf_alternative_vec *alternatives)
{
    static const char *const switches[] = {"noopt", "novn", "nosched", "nosched-ilp", "nosched-vopd", "force-waitcnt"};
    const struct mesa *mesa = subject->state;
    const struct sf_device *own = first_wanted(mesa, trial);

    for (size_t i = 0; own && i < SF_COUNT(switches); i++) {
        struct sf_trial switched = *trial;

        switched.switches = switches[i];
        add_alternative(arena, alternatives, sf_printf(arena, "ACO_DEBUG=%s", switches[i]), own, switched);
    }
    sf_vec_for (target, &mesa->targets) {
        const struct sf_device *other = &target->device;

        if (other != own && other->chip->is_usual && other->chip->gfx >= SF_OLDEST_EMULATED)
            add_alternative(arena, alternatives,
                            sf_printf(arena, "GFX%s, wave%u", sf_gfx_name(other->chip->gfx), other->wave), other,
                            *trial);
    }
    add_alternative(arena, alternatives, "lavapipe", NULL, *trial);
}

/* Each driver's kind is this, with the driver's name. */
const struct sf_subject_kind sf_mesa_subject = {.format = "spirv",
                                                .is_driver = true,
                                                .open = open_mesa,
                                                .close = close_mesa,
                                                .vary = vary,
                                                .survey = survey,
                                                .list_alternatives = list_alternatives,
                                                .compile = compile};
