#include "fuzzers/execute/device_drivers.h"

#include <strings.h>

#include "core/base/text.h"

#define USUAL true
#define ON_REQUEST false

/* clang-format off */
static const struct sf_chip radv_chips[] = {
    {"navi21",    {"navi21"},            USUAL,      SF_GFX10_3},
    {"navi31",    {"navi31", "gfx1100"}, USUAL,      SF_GFX11},
    {"gfx1201",   {"gfx1201"},           USUAL,      SF_GFX12},
    {"strix1",    {"strix1", "gfx1150"}, USUAL,      SF_GFX11_5},
    {"navi10",    {"navi10"},            USUAL,      SF_GFX10},
    {"vega10",    {"vega10"},            USUAL,      SF_GFX9},
    {"polaris10", {"polaris10"},         USUAL,      SF_GFX8},
    {"bonaire",   {"bonaire"},           USUAL,      SF_GFX7},
    {"pitcairn",  {"pitcairn"},          USUAL,      SF_GFX6},
    {"tahiti",    {"tahiti"},            ON_REQUEST, SF_GFX6},
    {"polaris12", {"polaris12"},         ON_REQUEST, SF_GFX8},
    {"stoney",    {"stoney"},            ON_REQUEST, SF_GFX8},
    {"vega20",    {"vega20"},            ON_REQUEST, SF_GFX9},
    {"raven",     {"raven"},             ON_REQUEST, SF_GFX9},
    {"raven2",    {"raven2"},            ON_REQUEST, SF_GFX9},
    {"renoir",    {"renoir"},            ON_REQUEST, SF_GFX9},
    {"vangogh",   {"vangogh"},           ON_REQUEST, SF_GFX10_3},
    {"raphael",   {"raphael_mendocino"}, ON_REQUEST, SF_GFX10_3},
    {"navi33",    {"navi33"},            ON_REQUEST, SF_GFX11},
    {"phoenix",   {"phoenix"},           ON_REQUEST, SF_GFX11},
    {0},
};

/* The usual ones cover each of NAK's encoders. */
static const struct sf_chip nvk_chips[] = {
    {"ad102", {"192"}, USUAL},
    {"gb202", {"1b2"}, USUAL},
    {"tu102", {"162"}, USUAL},
    {"gp104", {"134"}, USUAL},
    {"gk110", {"f0"},  USUAL},
    {"gk104", {"e4"},  USUAL},
    {"gm107", {"117"}, ON_REQUEST},
    {"gm204", {"124"}, ON_REQUEST},
    {"gv100", {"140"}, ON_REQUEST},
    {"ga102", {"172"}, ON_REQUEST},
    {0},
};

static const struct sf_chip turnip_chips[] = {
    {"a750", {"750"}, USUAL},
    {"a830", {"830"}, USUAL},
    {"a660", {"660"}, USUAL},
    {"a618", {"618"}, USUAL},
    {"a630", {"630"}, ON_REQUEST},
    {"a730", {"730"}, ON_REQUEST},
    {"a740", {"740"}, ON_REQUEST},
    {0},
};

static const struct sf_chip honeykrisp_chips[] = {{"m1", {"g13g"}, USUAL}, {0}};

const struct sf_driver sf_drivers[] = {
    {"radv", "RADV", "radeon", "libamdgpu_noop_drm_shim.so", "AMDGPU_GPU_ID", "RADV_FORCE_FAMILY",
     {{"RADV_DEBUG", "shaders,preoptir,nocache,dumpibs"},
      {"ACO_DEBUG", "validateir,validatera,validateopt,validate-livevars,liveinfo"},
      /* Older versions offer ray tracing only on request. */
      {"RADV_PERFTEST", "rt,cswave32,pswave32,gewave32,rtwave32", 32},
      {"RADV_PERFTEST", "rt,rtwave64", 64}},
     radv_chips},
    {"nvk",        "NVK",        "nouveau",   "libnouveau_noop_drm_shim.so",   "NOUVEAU_CHIPSET", .chips = nvk_chips},
    {"turnip",     "Turnip",     "freedreno", "libfreedreno_noop_drm_shim.so", "FD_GPU_ID",       .chips = turnip_chips},
    {"honeykrisp", "Honeykrisp", "asahi",     "libasahi_noop_drm_shim.so",     NULL,              .chips = honeykrisp_chips},
    {0},
};
/* clang-format on */

const struct sf_driver *sf_driver_named(const char *name)
{
    for (const struct sf_driver *driver = sf_drivers; driver->name; driver++)
        if (strcmp(driver->name, name) == 0)
            return driver;
    return NULL;
}

const struct sf_chip *sf_chip_named(const struct sf_driver *driver, const char *name)
{
    for (const struct sf_chip *chip = driver->chips; chip->name; chip++) {
        bool matches = strcasecmp(chip->name, name) == 0 || (chip->gfx && chip->gfx == sf_gfx_find(name));

        for (size_t i = 0; i < SF_CHIP_IDS && chip->ids[i]; i++)
            matches |= strcasecmp(chip->ids[i], name) == 0;
        if (matches)
            return chip;
    }
    return NULL;
}

const char *sf_chip_names(struct sf_arena *arena, const struct sf_driver *driver)
{
    sf_string_vec names = {0};

    for (const struct sf_chip *chip = driver->chips; chip->name; chip++)
        sf_vec_push(arena, &names, chip->name);
    return sf_join(arena, &names, ", ");
}
