/* A Vulkan device, driven through a worker process so that a driver's crash or hang is an answer, not the end.
 *
 * The worker starts on first use, serves many programs, is started again after it dies, and dies with its parent.
 * A device belongs to the process that first used it: do not use it on both sides of a fork. */
#ifndef SF_EXECUTE_DEVICE_H
#define SF_EXECUTE_DEVICE_H

#include "core/base/options.h"
#include "fuzzers/execute/executor.h"

/* The subgroup size that a driver chose for each part of a pipeline; 0 where it does not say. */
struct sf_device_waves {
    uint32_t fragment, tessellation_control, other;
};

/* Fill in the first group of fields and zero the rest. */
struct sf_device {
    const char *name; /* part of the device's or its driver's name, in any case, or its number; NULL for the first */
    enum sf_gfx gfx;  /* when set, RADV's null device for that generation instead, which compiles but cannot run */
    unsigned wave;    /* for the null device: 32, or else 64 */
    double timeout;   /* seconds per request; 0 for 10 */

    struct sf_process worker;
    int socket;
    unsigned family;              /* which of the generation's chip names this RADV knows */
    unsigned requests;            /* served by this worker */
    struct sf_device_waves waves; /* of the pipeline that was compiled last */
    uint32_t loop_limit;          /* once it has been described */
};

struct sf_device_info {
    const char *name, *driver; /* "llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe Mesa 22.3.6" */
    uint32_t api_version;      /* SF_VERSION() */
    uint32_t loop_limit;       /* the iterations, summed over a shader, after which it leaves loops; 0 for no limit */
    sf_u32_vec capabilities;   /* SPIR-V's */
};

struct sf_attempt sf_device_describe(struct sf_arena *arena, struct sf_device *device, struct sf_device_info *info);

/* Runs the module's first compute entry point, and overwrites the launch's storage buffers with the results. The
 * module must be valid for Vulkan, and use no descriptors but buffers. */
struct sf_attempt sf_device_run(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module,
                                struct sf_launch *launch);

/* The same as an executor, which compiles once for all the launches of a call, since that is most of the cost. */
struct sf_executor sf_device_executor(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module);

/* Builds a pipeline around the module's first entry point, making up the layout and any missing stage. On
 * the null device, the log holds ACO's dumps. */
struct sf_attempt sf_device_compile(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module);

/* The chip that stands for the null device's generation, such as "navi21"; NULL when there is none. */
const char *sf_device_family(const struct sf_device *device);

/* The settings, as "NAME=value", under which another program would see the driver as the worker does. */
sf_string_vec sf_device_environment(struct sf_arena *arena, const struct sf_device *device);

/* Ends the worker, if there is one. The device can be used again. */
void sf_device_close(struct sf_device *device);

#endif
