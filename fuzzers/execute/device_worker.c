#include "fuzzers/execute/device_worker.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/execute/device_last_words.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"
#include "fuzzers/system/stacks.h"

/* A route is one of the chip's ids, first through the shim and then on the null device. */
enum { START_SECONDS = 60, ROUTE_COUNT = 2 * SF_CHIP_IDS };

static bool uses_shim(const struct sf_device *device)
{
    return device->driver && device->route < SF_CHIP_IDS;
}

/* NULL when the device has no such route. */
static const char *chip_id(const struct sf_device *device)
{
    return uses_shim(device) || device->driver->null_variable ? device->chip->ids[device->route % SF_CHIP_IDS] : NULL;
}

static const char *folder_of(struct sf_arena *arena, const char *path)
{
    return sf_printf(arena, "%.*s.", (int)(sf_base_name(path) - path), path);
}

/* NULL when the file is not an ICD file. */
static const char *read_library_path(struct sf_arena *arena, const char *manifest)
{
    json_t *root;

    if (sf_json_read(arena, manifest, &root))
        return NULL;

    const char *library = sf_json_get_text(arena, json_object_get(root, "ICD"), "library_path", NULL);

    json_decref(root);
    return library && library[0] != '/' ? sf_path(arena, folder_of(arena, manifest), library) : library;
}

/* An installed build has its shim beside its library, and a build tree has it in a sister folder. NULL leaves the
 * search to the dynamic linker. */
static const char *find_shim_folder(struct sf_arena *arena, const struct sf_device *device)
{
    const char *library = device->manifest ? read_library_path(arena, device->manifest) : NULL;

    if (!library)
        return NULL;

    const char *folders[] = {folder_of(arena, device->manifest), folder_of(arena, library),
                             sf_path(arena, folder_of(arena, library), "../drm-shim")};

    for (size_t i = 0; i < SF_COUNT(folders); i++)
        if (sf_exists(sf_path(arena, folders[i], device->driver->shim)))
            return folders[i];
    return NULL;
}

static void set(struct sf_arena *arena, sf_string_vec *environment, const char *name, const char *value)
{
    sf_vec_push(arena, environment, sf_printf(arena, "%s=%s", name, value));
}

/* Keeps what the user has in the variable. */
static void prepend(struct sf_arena *arena, sf_string_vec *environment, const char *name, const char *value,
                    char separator)
{
    const char *users = getenv(name);

    set(arena, environment, name, users && *users ? sf_printf(arena, "%s%c%s", value, separator, users) : value);
}

static const char *flags_of(struct sf_arena *arena, const struct sf_device *device, size_t index)
{
    const char *flags = device->driver->switches[index].flags;

    if (device->aco_switches && strcmp(device->driver->switches[index].variable, "ACO_DEBUG") == 0)
        return sf_printf(arena, "%s,%s", flags, device->aco_switches);
    return flags;
}

sf_string_vec sf_device_environment(struct sf_arena *arena, const struct sf_device *device)
{
    const struct sf_driver *driver = device->driver;
    sf_string_vec environment = {0};

    /* A cache hit would skip the compiler under test. */
    set(arena, &environment, "MESA_SHADER_CACHE_DISABLE", "true");
    if (device->manifest) {
        set(arena, &environment, "VK_DRIVER_FILES", device->manifest);
        set(arena, &environment, "VK_ICD_FILENAMES", device->manifest);
    } else if (driver && !getenv("VK_DRIVER_FILES") && !getenv("VK_ICD_FILENAMES")) {
        /* The other drivers would only be slow to load. */
        set(arena, &environment, "VK_LOADER_DRIVERS_SELECT", sf_printf(arena, "%s*", driver->manifest));
    }
    if (!driver)
        return environment;

    const char *chip_variable = uses_shim(device) ? driver->chip_variable : driver->null_variable;

    /* LD_PRELOAD itself cannot hold a path with a space. */
    if (uses_shim(device) && device->shim_folder[0])
        prepend(arena, &environment, "LD_LIBRARY_PATH", device->shim_folder, ':');
    if (uses_shim(device))
        prepend(arena, &environment, "LD_PRELOAD", driver->shim, ' ');
    if (chip_variable)
        set(arena, &environment, chip_variable, chip_id(device));
    for (size_t i = 0; i < SF_DRIVER_SWITCHES && driver->switches[i].variable; i++)
        if (!driver->switches[i].wave || driver->switches[i].wave == device->wave)
            prepend(arena, &environment, driver->switches[i].variable, flags_of(arena, device, i), ',');
    return environment;
}

static struct sf_attempt unavailable(const char *message)
{
    return (struct sf_attempt){.status = SF_ATTEMPT_UNAVAILABLE, .message = message, .log = sf_bytes_of("")};
}

struct sf_attempt sf_worker_bury(struct sf_arena *arena, struct sf_device *device)
{
    struct sf_process_result ending = sf_process_finish(arena, &device->worker);
    struct sf_attempt result = {SF_ATTEMPT_DIED, .ending = ending, .log = ending.err};

    sf_device_close(device);
    if (ending.ending == SF_NOT_RUN)
        return unavailable(ending.error);
    result.last_words = sf_driver_last_words(arena, result.log);
    if (ending.ending == SF_SIGNALLED)
        result.message = sf_printf(arena, "the driver died of %s", sf_signal_name(arena, ending.status));
    else if (ending.ending == SF_EXITED)
        result.message = sf_printf(arena, "the driver exited with status %d", ending.status);
    else
        result.message =
            sf_printf(arena, "the driver passed its %s limit", ending.ending == SF_TIMED_OUT ? "time" : "memory");
    return result;
}

struct sf_attempt sf_worker_await_reply(struct sf_arena *arena, struct sf_device *device, struct sf_message *reply)
{
    *reply = (struct sf_message){.arena = arena};
    if (!sf_process_await(&device->worker, device->socket) ||
        sf_message_receive(device->socket, reply, SF_DEFAULT_TIMEOUT) != SF_TRANSFERRED)
        return sf_worker_bury(arena, device);

    struct sf_attempt result = {.status = sf_message_take(reply)};

    result.message = sf_message_take_string(reply);
    result.log = sf_process_take_output(arena, device->worker.err);
    sf_process_take_output(arena, device->worker.out);
    if (result.status != SF_ATTEMPT_REFUSED)
        return result;

    const char *unread = sf_driver_reading_error(arena, result.log);

    /* NVK catches its compiler's panic and returns an error, which would pass for a clean refusal. */
    result.last_words = sf_driver_panic(arena, result.log);
    if (result.last_words) {
        result.status = SF_ATTEMPT_DIED;
        result.message = result.last_words;
    } else if (unread) {
        result.message = unread;
    }
    return result;
}

static const char *wanted_name(const struct sf_device *device)
{
    if (!device->driver)
        return device->name ? device->name : "";
    /* A version without the null device ignores the variable, and might open a real GPU of another kind. */
    return uses_shim(device) ? device->driver->name : chip_id(device);
}

static struct sf_attempt launch(struct sf_arena *arena, struct sf_device *device, const char *program)
{
    struct sf_command command = {.environment = sf_device_environment(arena, device),
                                 .timeout = START_SECONDS,
                                 /* A shim, ours or the user's, keeps the GPU's memory in one huge sparse file. */
                                 .makes_huge_files = true};
    struct sf_message greeting;
    int sockets[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return unavailable(sf_printf(arena, "cannot start the Vulkan worker: %s", strerror(errno)));
    sf_vec_push(arena, &command.words, program);
    sf_vec_push(arena, &command.words, wanted_name(device));
    sf_vec_push(arena, &command.words, sf_printf(arena, "%u", device->wave));
    /* Mesa's layer reorders devices after asking the display server. */
    sf_vec_push(arena, &command.environment, "NODEVICE_SELECT=1");
    /* The packets that RADV prints are read by capture.c. */
    sf_vec_push(arena, &command.environment, "AMD_COLOR=0");
    /* Campaigns run a worker per core already. */
    if (!getenv("LP_NUM_THREADS"))
        sf_vec_push(arena, &command.environment, "LP_NUM_THREADS=1");
    sf_preload_backtrace(arena, &command);
    command.input = sockets[1];
    device->socket = sockets[0];
    device->worker = sf_process_start(arena, &command);
    close(sockets[1]);

    struct sf_attempt result = sf_worker_await_reply(arena, device, &greeting);

    if (result.status == SF_ATTEMPT_DIED)
        result.message = sf_printf(arena, "%s while starting: %.*s", result.message,
                                   (int)strcspn((const char *)result.log.data, "\n"), (const char *)result.log.data);
    /* The dynamic linker goes on without it, and whatever opens then is not the chip that was asked for. */
    if (uses_shim(device) &&
        sf_bytes_find(result.log, sf_printf(arena, "'%s' from LD_PRELOAD cannot", device->driver->shim))) {
        result.status = SF_ATTEMPT_UNAVAILABLE;
        result.message = NULL;
    }
    if (result.status != SF_ATTEMPT_DONE)
        sf_device_close(device);
    return result;
}

/* Starts from the route that worked last. */
static struct sf_attempt try_routes(struct sf_arena *arena, struct sf_device *device, const char *program)
{
    const struct sf_driver *driver = device->driver;
    const char *folder = find_shim_folder(arena, device), *why = NULL;
    bool lacks_shim = false;

    snprintf(device->shim_folder, sizeof device->shim_folder, "%s", folder ? folder : "");
    for (; device->route < ROUTE_COUNT; device->route++) {
        if (!chip_id(device) || (lacks_shim && uses_shim(device)))
            continue;

        struct sf_attempt result = launch(arena, device, program);

        if (result.status == SF_ATTEMPT_DONE || sf_interrupted())
            return result;
        lacks_shim |= !result.message;
        why = why ? why : result.message;
    }
    device->route = 0;

    struct sf_text message = {.arena = arena};

    sf_text_printf(&message, "cannot open %s for %s: ", driver->title, device->chip->name);
    if (lacks_shim)
        sf_text_printf(&message, "there is no %s (Debian: mesa-drm-shim; in your own build, -Dtools=drm-shim)%s",
                       driver->shim, why ? ", and the null device of older versions failed too: " : "");
    sf_text_printf(&message, "%s", why ? why : "");
    if (!device->manifest)
        sf_text_printf(&message, "; %s itself comes with mesa-vulkan-drivers", driver->title);
    return unavailable(sf_text_string(&message));
}

struct sf_attempt sf_worker_start(struct sf_arena *arena, struct sf_device *device)
{
    const char *program = sf_find_shipped(arena, "libexec/shadefray/vulkan-worker");

    if (!program)
        return unavailable("this build has no Vulkan worker; install the Vulkan headers (Debian: libvulkan-dev) and "
                           "build again");
    if (device->manifest && !read_library_path(arena, device->manifest))
        return unavailable(
            sf_printf(arena, "%s is not a driver's ICD file, the JSON file that names its library", device->manifest));
    if (device->driver && device->wave == 32 && device->chip->gfx < SF_GFX10)
        return unavailable(
            sf_printf(arena, "GFX%s has no wave32, which came with GFX10", sf_gfx_name(device->chip->gfx)));

    struct sf_attempt result = device->driver ? try_routes(arena, device, program) : launch(arena, device, program);

    return result.status == SF_ATTEMPT_DONE ? result : unavailable(result.message);
}
