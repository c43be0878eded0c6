/* A Vulkan device, driven through a worker process so that a driver's crash or hang is an answer, not the end.
 *
 * The worker starts on first use, serves many programs, is started again after it dies, and dies with its parent.
 * A device belongs to the process that first used it: do not use it on both sides of a fork. */
#ifndef SF_EXECUTE_DEVICE_H
#define SF_EXECUTE_DEVICE_H

#include <limits.h>

#include "fuzzers/execute/device_drivers.h"
#include "fuzzers/execute/executor.h"

/* The subgroup size that a driver chose for each part of a pipeline; 0 where it does not say. */
struct sf_device_waves {
    uint32_t fragment, tessellation_control, task, other;
};

/* Fill in the first group of fields and zero the rest. */
struct sf_device {
    const char *name; /* part of the device's or its driver's name, in any case, or its number; NULL for the first */
    const struct sf_driver *driver; /* when set, that driver with no GPU instead */
    const struct sf_chip *chip;     /* one of `driver`'s */
    unsigned wave;                  /* 32 or 64 for a chip with a GFX level; otherwise 0 */
    const char *manifest;           /* the ICD file of a build to use instead of the installed ones; or NULL */
    const char *aco_switches;       /* more for ACO_DEBUG; or NULL */
    double timeout;                 /* seconds per request; 0 for 10 */

    struct sf_process worker;
    int socket;
    unsigned route;                     /* which way to the chip this version of the driver offers */
    char shim_folder[PATH_MAX];         /* of the build in `manifest`; empty for the installed shim */
    unsigned requests;                  /* served by this worker */
    uint64_t address;                   /* of its addressed memory, once it has been asked */
    uint32_t loop_limit, subgroup_size; /* once it has been described */
    enum { SF_DEVICE_UNTESTED, SF_DEVICE_EXECUTES, SF_DEVICE_IDLES } liveness;
};

struct sf_device_info {
    const char *name, *driver; /* "llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe Mesa 22.3.6" */
    uint32_t api_version;      /* SF_VERSION() */
    uint32_t loop_limit;       /* the iterations, summed over a shader, after which it leaves loops; 0 for no limit */
    uint32_t subgroup_size;
    bool shows_nir;          /* it may, in a form that we read */
    sf_u32_vec capabilities; /* SPIR-V's */
};

/* A pipeline to compile. The layout and any missing stage are made up. */
struct sf_pipeline {
    struct sf_bytes module;           /* its first entry point is compiled, unless `settings` names one */
    struct sf_bytes partner;          /* the other of a vertex and a fragment shader; or empty */
    const struct sf_launch *settings; /* specializations for both; or NULL */
};

/* What the worker knows of the dispatch that it makes for a capture. Sizes are in bytes. */
struct sf_dispatch_facts {
    uint64_t sets_address;
    uint32_t set_count, push_size, lds, wave_scratch;
};

/* What a driver tells of a pipeline that it has compiled. */
struct sf_pipeline_report {
    struct sf_device_waves waves;
    SF_VEC(struct sf_bytes) nir; /* a print for each executable */

    const char *no_kernel;   /* why RADV was not made to dispatch it for capture.h; or NULL */
    const char *descriptors; /* as a kernel's directives */
    struct sf_dispatch_facts dispatch;
};

struct sf_attempt sf_device_describe(struct sf_arena *arena, struct sf_device *device, struct sf_device_info *info);

#define SF_RUNS_THREE_STAGES "a device runs only compute, vertex and fragment shaders"
#define SF_EXECUTES_NOTHING "the device executes nothing, like any under a drm-shim"

/* Done when the device carries out commands, and withheld when it only pretends to. Found by experiment, since the
 * user's environment may hold a shim too. Such a device is never asked to run a shader: its buffers would come back
 * unchanged, and read as wrong code. One that fails the experiment in any other way is unavailable. */
struct sf_attempt sf_device_probe(struct sf_arena *arena, struct sf_device *device);

/* Runs a compute, vertex or fragment shader, overwrites what it writes in the launch, and adds its outputs. The module
 * must be valid for Vulkan. Addresses are moved to the device's and back. */
struct sf_attempt sf_device_run(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module,
                                struct sf_launch *launch);

/* The same as an executor, which compiles once for all the launches of a call, since that is most of the cost. */
struct sf_executor sf_device_executor(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module);

/* On RADV with no GPU, the log holds ACO's dumps. `report` may be NULL. */
struct sf_attempt sf_device_compile(struct sf_arena *arena, struct sf_device *device, struct sf_pipeline pipeline,
                                    struct sf_pipeline_report *report);

/* The settings, as "NAME=value", under which another program would see the driver as the worker does. */
sf_string_vec sf_device_environment(struct sf_arena *arena, const struct sf_device *device);

/* Ends the worker, if there is one. The device can be used again. */
void sf_device_close(struct sf_device *device);

#endif
