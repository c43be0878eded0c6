/* Mesa's drivers that compile with no GPU, and the chips that they can stand for. A drm-shim, preloaded, plays the
 * kernel's part: pipelines compile and submissions succeed, but nothing runs.
 *
 * Chips are only ever taken from these tables, so a name in a stored finding cannot choose what is loaded. */
#ifndef SF_EXECUTE_DEVICE_DRIVERS_H
#define SF_EXECUTE_DEVICE_DRIVERS_H

#include "core/base/options.h"

enum { SF_CHIP_IDS = 2, SF_DRIVER_SWITCHES = 4 };

struct sf_chip {
    const char *name;
    const char *ids[SF_CHIP_IDS]; /* what the shim calls it; Mesa has renamed some, so each is tried in turn */
    bool is_usual;                /* tried where the user names no chip */
    enum sf_gfx gfx;              /* for AMD's */
};

struct sf_driver {
    const char *name;          /* after --against, and part of the name that it reports */
    const char *title;         /* in a sentence */
    const char *manifest;      /* how its ICD file's name starts */
    const char *shim;          /* the library */
    const char *chip_variable; /* picks the shim's chip; NULL where there is only one */
    const char *null_variable; /* picks the chip of the null device that older versions have instead; or NULL */
    struct {
        const char *variable, *flags;
        unsigned wave; /* only for this wave size; 0 for any */
    } switches[SF_DRIVER_SWITCHES];
    const struct sf_chip *chips; /* the default is first; ends with a NULL name */
};

extern const struct sf_driver sf_drivers[]; /* ends with a NULL name */

/* These return NULL when there is none. */
const struct sf_driver *sf_driver_named(const char *name);

/* By its name or an id, in any case. A GFX level, such as "10.3", gives that generation's usual chip. */
const struct sf_chip *sf_chip_named(const struct sf_driver *driver, const char *name);

/* "navi21, navi31, ..." */
const char *sf_chip_names(struct sf_arena *arena, const struct sf_driver *driver);

#endif
