#include "fuzzers/system/symbols.h"

#include "core/base/text.h"
#include "fuzzers/system/files.h"

/* Reading a large library's debug information takes a while. */
enum { SYMBOLIZER_SECONDS = 120 };

/* The end of what opens at `text` with a bracket of any kind, or else of the text. */
static const char *past_brackets(const char *text)
{
    for (int depth = 0; *text;) {
        depth += (strchr("(<{[", *text) != NULL) - (strchr(")>}]", *text) != NULL);
        text++;
        if (depth <= 0)
            break;
    }
    return text;
}

const char *sf_plain_function_name(struct sf_arena *arena, const char *symbol)
{
    static const char anonymous[] = "(anonymous namespace)::", handler[] = "std::_Function_handler<";
    struct sf_text name = {.arena = arena};
    const char *at = symbol;

    /* A lambda is often inlined into this, whose second argument says where it was written. */
    if (sf_starts_with(at, handler)) {
        at += strlen(handler);
        while (*at && *at != ',')
            at = past_brackets(at);
        at += strspn(at, ", ");
    }
    /* A dot starts a compiler's suffix, as in "f.cold". */
    while (*at && *at != '.' && (*at != '(' || sf_starts_with(at, anonymous))) {
        if (*at == ' ' && at[1] != '[')
            name = (struct sf_text){.arena = arena}; /* that was the return type */
        else if (!strchr(" (<[", *at))
            sf_text_char(&name, *at);
        at = *at == '(' ? at + strlen(anonymous) : past_brackets(at);
    }

    const char *plain = sf_text_string(&name);
    struct sf_bytes parameters = {(const uint8_t *)at, (size_t)(past_brackets(at) - at)};
    bool passes_on = sf_starts_with(plain, "std::") || sf_starts_with(plain, "__gnu_cxx::") ||
                     sf_starts_with(plain, "_M_") || strcmp(plain, "operator") == 0 ||
                     sf_bytes_find(parameters, "std::function<") || sf_bytes_find(parameters, "::__1::function<");

    return *plain && !passes_on ? plain : NULL;
}

static struct sf_process_result ask(struct sf_arena *arena, const char *program, const char *path,
                                    const sf_string_vec *more)
{
    struct sf_command command = {.timeout = SYMBOLIZER_SECONDS};

    sf_split_words(arena, program, &command.words);
    sf_vec_push(arena, &command.words, path);
    sf_vec_append(arena, &command.words, more->data, more->count);
    return sf_process_run(arena, &command);
}

struct symbol {
    const char *function, *place; /* each may be NULL */
};

/* An answer is the address, then a name and a place for each function that was inlined there, and for their host. The
 * host's name is taken, since a build without debug information knows no other. */
static struct symbol next_symbol(struct sf_arena *arena, struct sf_bytes *answers)
{
    struct symbol symbol = {0};
    struct sf_bytes address, name, place;

    sf_next_line(answers, &address);
    while (answers->size && answers->data[0] != '0' && sf_next_line(answers, &name) && sf_next_line(answers, &place)) {
        const char *line = sf_copy(arena, place.data, place.size), *colon = strrchr(line, ':');

        symbol.function = name.data[0] == '?' ? NULL : sf_copy(arena, name.data, name.size);
        if (!symbol.place && colon && colon[1] >= '1' && colon[1] <= '9')
            symbol.place = sf_copy(arena, line, (size_t)(colon - line) + strcspn(colon, " "));
    }
    return symbol;
}

static bool is_in(const struct sf_frame *frame, const char *path)
{
    return frame->path && strcmp(frame->path, path) == 0;
}

static void name_module(struct sf_arena *arena, const sf_frame_vec *frames, const char *path)
{
    sf_string_vec addresses = {0};

    sf_vec_for (frame, frames) {
        if (is_in(frame, path)) {
            sf_vec_push(arena, &addresses, sf_printf(arena, "0x%jx", (uintmax_t)frame->address));
            sf_vec_push(arena, &addresses, sf_printf(arena, "0x%jx", (uintmax_t)frame->start - 1));
        }
    }

    struct sf_bytes answers = ask(arena, "addr2line -a -f -i -C -e", path, &addresses).out;

    sf_vec_for (frame, frames) {
        if (!is_in(frame, path))
            continue;

        struct symbol here = next_symbol(arena, &answers), before = next_symbol(arena, &answers);
        /* In a stripped library, addr2line answers with the nearest exported name, which began before the function. */
        bool is_guess = !here.place && here.function && before.function && strcmp(here.function, before.function) == 0;

        frame->symbol = is_guess ? NULL : here.function;
        frame->place = here.place;
    }
}

static void add_advice(struct sf_text *log, const char *path)
{
    static const char label[] = "Build ID: ";
    struct sf_process_result notes = ask(log->arena, "readelf --notes --", path, &(sf_string_vec){0});
    const char *note = (const char *)sf_bytes_find(notes.out, label);
    const char *id = note ? sf_copy(log->arena, note + strlen(label), strcspn(note + strlen(label), "\n")) : "unknown";

    if (notes.ending == SF_NOT_RUN)
        sf_text_printf(log, "To name the frames in %s, install binutils.\n", sf_base_name(path));
    else
        sf_text_printf(log,
                       "%s is stripped (build id %s). With its debug symbols installed (on Debian, the -dbgsym "
                       "package), `addr2line -f -C -e %s OFFSET` names a frame, and so does a replay.\n",
                       sf_base_name(path), id, sf_shell_quote(log->arena, path));
}

static const char *rewrite_log(struct sf_arena *arena, const char *log, const sf_frame_vec *frames)
{
    struct sf_text text = {.arena = arena};
    struct sf_bytes rest = sf_bytes_of(log);
    sf_string_vec stripped = {0};
    uint32_t number = 0;

    for (struct sf_bytes line; sf_next_line(&rest, &line);)
        if (!sf_starts_with((const char *)line.data, SF_FRAME_PREFIX))
            sf_text_printf(&text, "%.*s\n", (int)line.size, line.data);
    sf_vec_for (frame, frames) {
        if (!frame->path)
            continue;
        sf_text_printf(&text, "#%-2u %s", number++, frame->symbol ? frame->symbol : frame->label);
        if (frame->symbol)
            sf_text_printf(&text, " in %s", frame->place ? frame->place : sf_base_name(frame->path));
        else if (!sf_has_string(&stripped, frame->path))
            sf_vec_push(arena, &stripped, frame->path);
        sf_text_char(&text, '\n');
    }
    sf_vec_for (path, &stripped)
        add_advice(&text, *path);
    return sf_text_string(&text);
}

struct sf_named_stack sf_name_stack(struct sf_arena *arena, const char *log)
{
    sf_frame_vec frames = sf_stack_in(arena, sf_bytes_of(log));
    struct sf_named_stack stack = {0};
    sf_string_vec asked = {0};

    sf_vec_for (frame, &frames) {
        if (frame->path && !sf_has_string(&asked, frame->path)) {
            sf_vec_push(arena, &asked, frame->path);
            name_module(arena, &frames, frame->path);
        }
    }
    for (uint32_t i = 0; i < frames.count && frames.data[i].symbol; i++) {
        const char *function = sf_plain_function_name(arena, frames.data[i].symbol);

        if (function && !stack.functions.count)
            stack.place = frames.data[i].place;
        if (function && !sf_has_string(&stack.functions, function))
            sf_vec_push(arena, &stack.functions, function);
    }
    stack.log = rewrite_log(arena, log, &frames);
    return stack;
}
