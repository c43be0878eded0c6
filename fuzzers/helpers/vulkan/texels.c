/* Converts between a launch's texels, which are four words each, and those of a Vulkan format. */
#include <math.h>

#include "core/base/floats.h"
#include "core/exec/image.h"
#include "fuzzers/helpers/vulkan/worker.h"

VkFormat sf_vk_format_of(uint32_t spirv_format)
{
#define FORMAT(name) VK_FORMAT_##name
    /* clang-format off */
    static const VkFormat formats[] = {
        FORMAT(UNDEFINED), FORMAT(R32G32B32A32_SFLOAT), FORMAT(R16G16B16A16_SFLOAT), FORMAT(R32_SFLOAT),
        FORMAT(R8G8B8A8_UNORM), FORMAT(R8G8B8A8_SNORM),
        FORMAT(R32G32_SFLOAT), FORMAT(R16G16_SFLOAT), FORMAT(B10G11R11_UFLOAT_PACK32), FORMAT(R16_SFLOAT),
        FORMAT(R16G16B16A16_UNORM), FORMAT(A2B10G10R10_UNORM_PACK32), FORMAT(R16G16_UNORM), FORMAT(R8G8_UNORM),
        FORMAT(R16_UNORM), FORMAT(R8_UNORM),
        FORMAT(R16G16B16A16_SNORM), FORMAT(R16G16_SNORM), FORMAT(R8G8_SNORM), FORMAT(R16_SNORM), FORMAT(R8_SNORM),
        FORMAT(R32G32B32A32_SINT), FORMAT(R16G16B16A16_SINT), FORMAT(R8G8B8A8_SINT), FORMAT(R32_SINT),
        FORMAT(R32G32_SINT), FORMAT(R16G16_SINT), FORMAT(R8G8_SINT), FORMAT(R16_SINT), FORMAT(R8_SINT),
        FORMAT(R32G32B32A32_UINT), FORMAT(R16G16B16A16_UINT), FORMAT(R8G8B8A8_UINT), FORMAT(R32_UINT),
        FORMAT(A2B10G10R10_UINT_PACK32),
        FORMAT(R32G32_UINT), FORMAT(R16G16_UINT), FORMAT(R8G8_UINT), FORMAT(R16_UINT), FORMAT(R8_UINT),
    };
    /* clang-format on */

    return spirv_format < SF_COUNT(formats) ? formats[spirv_format] : VK_FORMAT_UNDEFINED;
}

uint32_t sf_vk_texel_size(struct sf_texel_format format)
{
    return (format.bits[0] + format.bits[1] + format.bits[2] + format.bits[3]) / 8u;
}

/* A float of 10 or 11 bits is a half without its sign and its last bits. */
static unsigned bits_short_of_half(unsigned bits)
{
    return bits == 16 ? 0 : 15 - bits;
}

static uint64_t encode(enum sf_texel_encoding encoding, unsigned bits, uint32_t word)
{
    double value = sf_float_value(word, 32), least = encoding == SF_TEXEL_SNORM ? -1 : 0;

    if (bits == 32 || encoding == SF_TEXEL_UINT || encoding == SF_TEXEL_SINT)
        return word;
    if (encoding == SF_TEXEL_FLOAT)
        return sf_float_bits(value, 16) >> bits_short_of_half(bits);
    return (uint64_t)lround(fmin(fmax(value, least), 1) * (double)sf_bit_mask(bits - (least < 0)));
}

static uint64_t decode(enum sf_texel_encoding encoding, unsigned bits, uint64_t code)
{
    if (bits == 32 || encoding == SF_TEXEL_UINT)
        return code;
    if (encoding == SF_TEXEL_SINT)
        return (uint64_t)sf_sign_extend(code, bits);
    if (encoding == SF_TEXEL_FLOAT)
        return sf_float_bits(sf_float_value(code << bits_short_of_half(bits), 16), 32);
    if (encoding == SF_TEXEL_UNORM)
        return sf_float_bits((double)code / (double)sf_bit_mask(bits), 32);
    return sf_float_bits(fmax((double)sf_sign_extend(code, bits) / (double)sf_bit_mask(bits - 1), -1), 32);
}

/* Components lie end to end from the lowest bit, in the packed formats too. */
void sf_vk_copy_texels(const struct sf_vk_resource *resource, bool to_device)
{
    struct sf_buffer *image = resource->buffer, device = {.data = resource->mapped};
    struct sf_texel_format format = resource->format;
    uint64_t position = 0;

    for (uint32_t word = 0; word < image->size / 4; word++) {
        unsigned bits = format.bits[word % 4], shift = position % 8, size = (shift + bits + 7) / 8;
        uint32_t offset = (uint32_t)(position / 8);

        if (!bits)
            continue;

        uint64_t held = sf_buffer_get(&device, offset, size), code = held >> shift & sf_bit_mask(bits);
        uint64_t given = encode(format.encoding, bits, sf_buffer_word(image, word)) & sf_bit_mask(bits);

        if (to_device)
            sf_buffer_put(&device, offset, size, (held & sf_bit_mask(shift)) | given << shift);
        else if (code != given)
            sf_buffer_put(image, 4 * word, 4, decode(format.encoding, bits, code));
        position += bits;
    }
}
