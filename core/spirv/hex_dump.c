#include "core/spirv/hex_dump.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/spirv/decode.h"

struct scanner {
    struct sf_bytes text;
    size_t at;
    uint32_t line;
    bool has_offsets; /* each line starts with its offset and may end with the bytes as characters */
    size_t unit;      /* bytes per 0x number: 4 in a list of words, 1 in a list of bytes; 0 until known */
    size_t produced;
    bool failed;
};

static bool looking_at(const struct scanner *scanner, const char *text)
{
    return scanner->text.size - scanner->at >= strlen(text) &&
           memcmp(scanner->text.data + scanner->at, text, strlen(text)) == 0;
}

static void skip_to(struct scanner *scanner, const char *text)
{
    for (; scanner->at < scanner->text.size && !looking_at(scanner, text); scanner->at++)
        scanner->line += looking_at(scanner, "\n");
}

static size_t count_digits(const struct scanner *scanner)
{
    size_t count = 0;

    while (scanner->at + count < scanner->text.size && isxdigit(scanner->text.data[scanner->at + count]))
        count++;
    return count;
}

static uint32_t take_digits(struct scanner *scanner, size_t count)
{
    uint32_t value = 0;

    while (count--) {
        uint8_t digit = scanner->text.data[scanner->at++];

        value = value << 4 | (uint32_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return value;
}

/* Moves to the next number, past separators, comments and offsets. False at the end. */
static bool find_number(struct scanner *scanner)
{
    while (scanner->at < scanner->text.size && !looking_at(scanner, "}")) {
        uint8_t next = scanner->text.data[scanner->at];
        bool starts_line = scanner->at == 0 || scanner->text.data[scanner->at - 1] == '\n';

        if (scanner->has_offsets && starts_line && isxdigit(next)) {
            /* A wrong offset means that lines were left out, as hexdump does for repeats. */
            if (take_digits(scanner, count_digits(scanner)) != scanner->produced)
                scanner->failed = true;
            scanner->at += looking_at(scanner, ": ") || looking_at(scanner, "  ") ? 2 : 0;
        } else if (looking_at(scanner, "//") || (scanner->has_offsets && next == '|') ||
                   (scanner->has_offsets && scanner->text.data[8] == ':' && looking_at(scanner, "  "))) {
            skip_to(scanner, "\n");
        } else if (looking_at(scanner, "/*")) {
            skip_to(scanner, "*/");
            scanner->at = SF_MIN(scanner->at + 2, scanner->text.size);
        } else if (isspace(next) || next == ',' || next == '{') {
            scanner->line += next == '\n';
            scanner->at++;
        } else {
            return !scanner->failed;
        }
    }
    return false;
}

/* Returns how many bytes it wrote: 0 at the end, or on failure. */
static size_t next_bytes(struct scanner *scanner, uint8_t bytes[4])
{
    if (!find_number(scanner))
        return 0;

    bool prefixed = looking_at(scanner, "0x") || looking_at(scanner, "0X");

    scanner->at += prefixed ? 2 : 0;

    size_t digits = count_digits(scanner);

    if (!scanner->unit)
        scanner->unit = prefixed ? (digits > 2 ? 4 : 1) : looking_at(scanner, "07230203") ? 4 : 1;
    if (!prefixed && scanner->unit == 1)
        digits = digits >= 2 ? 2 : 0;
    if (digits == 0 || digits > scanner->unit * 2) {
        scanner->failed = true;
        return 0;
    }

    uint32_t value = take_digits(scanner, digits);

    scanner->at += looking_at(scanner, "u") || looking_at(scanner, "U");
    for (size_t i = 0; i < scanner->unit; i++)
        bytes[i] = (uint8_t)(value >> (8 * i));
    scanner->produced += scanner->unit;
    return scanner->unit;
}

static bool at_magic_number(struct scanner scanner)
{
    enum { LONGEST_PREAMBLE = 4096, LONGEST_IN_ARRAY = 256 };
    uint8_t first[8];
    size_t size = 0;

    scanner.text.size = SF_MIN(scanner.text.size, scanner.at + (scanner.at ? LONGEST_IN_ARRAY : LONGEST_PREAMBLE));
    for (size_t count = 1; count && size < 4; size += count)
        count = next_bytes(&scanner, first + size);
    return sf_spv_is_binary((struct sf_bytes){first, size});
}

/* Moves into the next array that holds a module. Anything may stand before it: DXC puts the disassembly there. */
static bool find_array(struct scanner *scanner)
{
    scanner->unit = 0;
    while (scanner->at < scanner->text.size) {
        uint8_t next = scanner->text.data[scanner->at++];

        scanner->line += next == '\n';
        if (next == '{' && at_magic_number(*scanner))
            return true;
        if (next == '/' && looking_at(scanner, "/"))
            skip_to(scanner, "\n");
    }
    return false;
}

static bool start(struct scanner *scanner, struct sf_bytes text)
{
    *scanner = (struct scanner){.text = text, .line = 1};
    for (; looking_at(scanner, "\n"); scanner->line++)
        scanner->text = (struct sf_bytes){scanner->text.data + 1, scanner->text.size - 1};
    scanner->has_offsets = looking_at(scanner, "00000000:") || looking_at(scanner, "00000000  ");
    return at_magic_number(*scanner) || (!scanner->has_offsets && find_array(scanner));
}

bool sf_spv_is_hex_dump(struct sf_bytes text)
{
    struct scanner scanner;

    return start(&scanner, text);
}

const char *sf_spv_read_hex_dump(struct sf_arena *arena, struct sf_bytes text, struct sf_bytes *binary)
{
    struct scanner scanner;
    struct sf_text all = {.arena = arena};
    uint8_t bytes[4];

    start(&scanner, text);
    for (size_t count; (count = next_bytes(&scanner, bytes));)
        sf_text_append(&all, bytes, count);
    if (scanner.failed)
        return sf_printf(arena, "line %u of this hex dump is not the next hexadecimal %s%s", scanner.line,
                         scanner.unit == 4 ? "words" : "bytes",
                         scanner.has_offsets ? "; dump the whole file, as with 'xxd' or 'hexdump -Cv'" : "");
    if (find_array(&scanner))
        return sf_printf(arena, "line %u starts a second module; keep one in a file", scanner.line);
    *binary = sf_spv_to_host_order(arena, sf_text_bytes(&all));
    return NULL;
}
