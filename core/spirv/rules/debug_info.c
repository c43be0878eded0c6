/* The three sets of debug instructions: DebugInfo, OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo. They number
 * their instructions alike, and what is a literal in the first two is the id of a constant in the third. */
#include "core/spirv/rules/values.h"

#define DEBUG(name) SPV_SHADER_DEBUG_DEBUG_##name

enum { FIRST_ARGUMENT = 2, MAX_ARGUMENTS = 11, LOW_NUMBERS = 40, FIRST_HIGH_NUMBER = DEBUG(FUNCTION_DEFINITION) };

/* What an operand may come from, as a union: debug instructions have a bit each, and the rest follow. */
#define BIT_OF(number) TERM((int)(number) < LOW_NUMBERS ? (number) : (number)-FIRST_HIGH_NUMBER + LOW_NUMBERS)
#define A(name) BIT_OF(DEBUG(name))

enum { FIRST_PLAIN_BIT = 52 };

#define STRING TERM(52)
#define NUMBER_ID TERM(53)
#define SPECIALIZED TERM(54)
#define PLAIN_CONSTANT TERM(55)
#define INTEGER TERM(56)
#define ANY_CONSTANT TERM(57)
#define STORAGE TERM(58)
#define ARGUMENT TERM(59)
#define CODE TERM(60)
#define VOID_TYPE TERM(61)
#define ANY_ID TERM(62)

static const char *const plain_names[] = {"an OpString",
                                          "a 32-bit unsigned OpConstant",
                                          "a 32-bit unsigned constant",
                                          "an OpConstant",
                                          "an integer",
                                          "a constant",
                                          "a variable",
                                          "a parameter",
                                          "an OpFunction",
                                          "OpTypeVoid"};

#define NONE A(INFO_NONE)
#define SOURCE A(SOURCE)
#define PLACE SOURCE, NUMBER_ID, NUMBER_ID /* with its line and column */
#define SIZE PLAIN_CONSTANT
#define SCOPE \
    (A(COMPILATION_UNIT) | A(FUNCTION) | A(LEXICAL_BLOCK) | A(LEXICAL_BLOCK_DISCRIMINATOR) | A(TYPE_COMPOSITE))
#define PARAMETER (A(TYPE_TEMPLATE_PARAMETER) | A(TYPE_TEMPLATE_TEMPLATE_PARAMETER) | A(TYPE_TEMPLATE_PARAMETER_PACK))
#define MEMBER (A(TYPE_MEMBER) | A(FUNCTION) | A(FUNCTION_DECLARATION) | A(TYPE_INHERITANCE))
#define LENGTH (ANY_CONSTANT | A(GLOBAL_VARIABLE) | A(LOCAL_VARIABLE))
#define INDEX (INTEGER | A(GLOBAL_VARIABLE) | A(LOCAL_VARIABLE))
#define ANY_TYPE                                                                             \
    ((A(TYPE_TEMPLATE_PARAMETER) - A(TYPE_BASIC)) | A(TYPE_MATRIX) | A(TYPE_VECTOR_ID_EXT) | \
     A(TYPE_COOPERATIVE_MATRIX_KHR))

/* As in the shader set. The last operand repeats where the grammar lets it, and so does DebugTypeEnum's last pair. */
/* clang-format off */
static const uint64_t rows[][MAX_ARGUMENTS + 1] = {
    [DEBUG(COMPILATION_UNIT)]             = {NUMBER_ID, NUMBER_ID, SOURCE, NUMBER_ID},
    [DEBUG(TYPE_BASIC)]                   = {STRING, SIZE, NUMBER_ID, NUMBER_ID, NUMBER_ID},
    [DEBUG(TYPE_POINTER)]                 = {ANY_TYPE | NONE, NUMBER_ID, NUMBER_ID},
    [DEBUG(TYPE_QUALIFIER)]               = {ANY_TYPE | NONE, NUMBER_ID},
    [DEBUG(TYPE_ARRAY)]                   = {ANY_TYPE, LENGTH},
    [DEBUG(TYPE_VECTOR)]                  = {A(TYPE_BASIC), NUMBER_ID},
    [DEBUG(TYPEDEF)]                      = {STRING, ANY_TYPE, PLACE, SCOPE},
    [DEBUG(TYPE_FUNCTION)]                = {NUMBER_ID, ANY_TYPE | PARAMETER | VOID_TYPE, ANY_TYPE | PARAMETER},
    [DEBUG(TYPE_ENUM)]                    = {STRING, ANY_TYPE | NONE, PLACE, SCOPE, SIZE, NUMBER_ID, PLAIN_CONSTANT,
                                             STRING},
    [DEBUG(TYPE_COMPOSITE)]               = {STRING, NUMBER_ID, PLACE, SCOPE, STRING, SIZE | NONE, NUMBER_ID, MEMBER},
    [DEBUG(TYPE_MEMBER)]                  = {STRING, ANY_TYPE | PARAMETER, PLACE, SIZE, SIZE, NUMBER_ID,
                                             PLAIN_CONSTANT},
    [DEBUG(TYPE_INHERITANCE)]             = {A(TYPE_COMPOSITE), SIZE, SIZE, NUMBER_ID},
    [DEBUG(TYPE_PTR_TO_MEMBER)]           = {ANY_TYPE, ANY_TYPE},
    [DEBUG(TYPE_TEMPLATE)]                = {A(TYPE_COMPOSITE) | A(FUNCTION), PARAMETER},
    [DEBUG(TYPE_TEMPLATE_PARAMETER)]      = {STRING, ANY_TYPE, PLAIN_CONSTANT | NONE, PLACE},
    [DEBUG(TYPE_TEMPLATE_TEMPLATE_PARAMETER)] = {STRING, STRING, PLACE},
    [DEBUG(TYPE_TEMPLATE_PARAMETER_PACK)] = {STRING, PLACE, PARAMETER},
    [DEBUG(GLOBAL_VARIABLE)]              = {STRING, ANY_TYPE, PLACE, SCOPE, STRING,
                                             STORAGE | ANY_CONSTANT | NONE | A(EXPRESSION), NUMBER_ID, A(TYPE_MEMBER)},
    [DEBUG(FUNCTION_DECLARATION)]         = {STRING, A(TYPE_FUNCTION), PLACE, SCOPE, STRING, NUMBER_ID},
    [DEBUG(FUNCTION)]                     = {STRING, A(TYPE_FUNCTION), PLACE, SCOPE, STRING, NUMBER_ID, NUMBER_ID,
                                             A(FUNCTION_DECLARATION)},
    [DEBUG(LEXICAL_BLOCK)]                = {PLACE, SCOPE, STRING},
    [DEBUG(LEXICAL_BLOCK_DISCRIMINATOR)]  = {SOURCE | SCOPE, NUMBER_ID, SCOPE},
    [DEBUG(SCOPE)]                        = {SCOPE, A(INLINED_AT)},
    [DEBUG(INLINED_AT)]                   = {NUMBER_ID, SCOPE, A(INLINED_AT)},
    [DEBUG(LOCAL_VARIABLE)]               = {STRING, ANY_TYPE | PARAMETER, PLACE, SCOPE, NUMBER_ID, NUMBER_ID},
    [DEBUG(INLINED_VARIABLE)]             = {A(LOCAL_VARIABLE), A(INLINED_AT)},
    [DEBUG(DECLARE)]                      = {A(LOCAL_VARIABLE), STORAGE | ARGUMENT, A(EXPRESSION), INDEX},
    [DEBUG(VALUE)]                        = {A(LOCAL_VARIABLE), ANY_ID, A(EXPRESSION), INDEX},
    [DEBUG(OPERATION)]                    = {NUMBER_ID, NUMBER_ID},
    [DEBUG(EXPRESSION)]                   = {A(OPERATION)},
    [DEBUG(MACRO_DEF)]                    = {SOURCE | STRING, NUMBER_ID, STRING, STRING},
    [DEBUG(MACRO_UNDEF)]                  = {SOURCE | STRING, NUMBER_ID, A(MACRO_DEF)},
    [DEBUG(IMPORTED_ENTITY)]              = {STRING, NUMBER_ID, SOURCE, ANY_ID, NUMBER_ID, NUMBER_ID, SCOPE},
    [DEBUG(SOURCE)]                       = {STRING, STRING},
    [DEBUG(FUNCTION_DEFINITION)]          = {A(FUNCTION), CODE},
    [DEBUG(SOURCE_CONTINUED)]             = {STRING},
    [DEBUG(LINE)]                         = {SOURCE, NUMBER_ID, NUMBER_ID, NUMBER_ID, NUMBER_ID},
    [DEBUG(BUILD_IDENTIFIER)]             = {STRING, NUMBER_ID},
    [DEBUG(STORAGE_PATH)]                 = {STRING},
    [DEBUG(ENTRY_POINT)]                  = {A(FUNCTION), A(COMPILATION_UNIT), STRING, STRING},
    [DEBUG(TYPE_MATRIX)]                  = {A(TYPE_VECTOR), NUMBER_ID, ANY_CONSTANT},
    [DEBUG(TYPE_VECTOR_ID_EXT)]           = {A(TYPE_BASIC), SPECIALIZED},
    [DEBUG(TYPE_COOPERATIVE_MATRIX_KHR)]  = {A(TYPE_BASIC), SPECIALIZED, SPECIALIZED, SPECIALIZED, SPECIALIZED},
};

/* Where an older set differs. DebugInfo also has the differences of OpenCL's set. */
static const struct {
    enum spv_set set;
    uint32_t number;
    uint64_t row[MAX_ARGUMENTS + 1];
} variants[] = {
    {SPV_SET_DEBUG_INFO,   DEBUG(COMPILATION_UNIT), {SOURCE}},
    {SPV_SET_DEBUG_INFO,   DEBUG(TYPE_FUNCTION),    {ANY_TYPE | PARAMETER | VOID_TYPE, ANY_TYPE | PARAMETER}},
    {SPV_SET_DEBUG_INFO,   DEBUG(TYPE_COMPOSITE),   {STRING, NUMBER_ID, PLACE, SCOPE, SIZE | NONE, NUMBER_ID, MEMBER}},
    {SPV_SET_DEBUG_INFO,   DEBUG(VALUE),            {ANY_ID, A(EXPRESSION), INDEX}},
    {SPV_SET_OPENCL_DEBUG, DEBUG(TYPE_MEMBER),      {STRING, ANY_TYPE | PARAMETER, PLACE, A(TYPE_COMPOSITE), SIZE,
                                                     SIZE, NUMBER_ID, PLAIN_CONSTANT}},
    {SPV_SET_OPENCL_DEBUG, DEBUG(TYPE_INHERITANCE), {A(TYPE_COMPOSITE), A(TYPE_COMPOSITE), SIZE, SIZE, NUMBER_ID}},
    {SPV_SET_OPENCL_DEBUG, DEBUG(FUNCTION),         {STRING, A(TYPE_FUNCTION), PLACE, SCOPE, STRING, NUMBER_ID,
                                                     NUMBER_ID, CODE | NONE, A(FUNCTION_DECLARATION)}},
};
/* clang-format on */

static const uint64_t *row_of(const struct inst *inst)
{
    for (size_t i = 0; inst->set != SPV_SET_SHADER_DEBUG && i < SF_COUNT(variants); i++)
        if (variants[i].number == inst->operands[1] && variants[i].set >= inst->set)
            return variants[i].row;
    return rows[inst->operands[1]];
}

/* Its number if it is a debug instruction of the set; otherwise SF_SPV_NEVER. */
static uint32_t debug_number(const struct inst *inst, enum spv_set set)
{
    return inst->opcode != SPV_OP_EXT_INST_IMPORT && inst->set == set ? literal(inst, 1) : SF_SPV_NEVER;
}

static uint64_t sources_of(const struct inst *value, enum spv_set set)
{
    uint32_t number = debug_number(value, set);
    bool unsigned32 = is_int32(value->type) && !value->type->is_signed;
    uint64_t integer = is_int(value->type) ? INTEGER : 0;

    if (number < LOW_NUMBERS || (number >= FIRST_HIGH_NUMBER && number < SF_COUNT(rows)))
        return BIT_OF(number);
    switch (value->opcode) {
    case SPV_OP_STRING:
        return set == SPV_SET_DEBUG_INFO ? STRING | SOURCE : STRING;
    case SPV_OP_CONSTANT:
        return PLAIN_CONSTANT | ANY_CONSTANT | integer | (unsigned32 ? NUMBER_ID | SPECIALIZED : 0);
    case SPV_OP_VARIABLE:
    case SPV_OP_UNTYPED_VARIABLE_KHR:
        return STORAGE;
    case SPV_OP_FUNCTION_PARAMETER:
        return ARGUMENT | integer;
    case SPV_OP_FUNCTION:
        return CODE;
    case SPV_OP_TYPE_VOID:
        return VOID_TYPE;
    default:
        return is_constant(value) ? ANY_CONSTANT | integer | (unsigned32 ? SPECIALIZED : 0) : integer;
    }
}

static const char *describe_sources(struct checker *checker, uint64_t sources)
{
    sf_string_vec names = {0};

    if (!sf_report_wants_text(checker->report))
        return "";
    if ((sources & ANY_TYPE) == ANY_TYPE) {
        sf_vec_push(checker->arena, &names, "a debug type");
        sources &= ~ANY_TYPE;
    }
    for (uint32_t bit = 0; bit < FIRST_PLAIN_BIT + SF_COUNT(plain_names); bit++) {
        uint32_t number = bit < LOW_NUMBERS ? bit : bit - LOW_NUMBERS + FIRST_HIGH_NUMBER;

        if (sources & TERM(bit))
            sf_vec_push(checker->arena, &names,
                        bit >= FIRST_PLAIN_BIT ? plain_names[bit - FIRST_PLAIN_BIT]
                                               : sf_spv_by_value(&sf_spv_sets[SPV_SET_SHADER_DEBUG], number)->name);
    }
    return sf_join(checker->arena, &names, " or ");
}

static bool check_operands(struct checker *checker, const struct inst *inst, const struct sf_spv_entry *entry)
{
    const uint64_t *row = row_of(inst);
    bool repeats = entry->operand_count && entry->operands[entry->operand_count - 1].quantifier == SF_SPV_ANY;
    uint32_t column = 0;

    for (uint32_t i = FIRST_ARGUMENT; i < inst->count; i++, column++) {
        if (!row[column] && !repeats)
            break;
        if (!row[column])
            column -= entry->value == DEBUG(TYPE_ENUM) ? 2 : 1;
        if (sf_spv_kind_is_id(operand_kind(checker, inst, i)) &&
            !(row[column] & (ANY_ID | sources_of(operand(checker, inst, i), inst->set))))
            return report(checker, RULE_DEBUG_OPERAND, inst, "%s is %%%u, but must be %s", sf_spv_operand_name(inst, i),
                          inst->operands[i], describe_sources(checker, row[column]));
    }
    return true;
}

/* An argument that is a literal in some sets and a constant in others. */
static uint64_t number_at(const struct checker *checker, const struct inst *inst, uint32_t argument)
{
    uint32_t index = FIRST_ARGUMENT + argument;
    uint64_t value = 0;

    if (!sf_spv_kind_is_id(operand_kind(checker, inst, index)))
        return literal(inst, index);
    int_operand(checker, inst, index, &value);
    return value;
}

static void count_columns(struct checker *checker, sf_u32_vec *columns, const struct inst *string)
{
    /* One string can be the text of any number of sources, whose sum would then dwarf the module. */
    enum { READINGS_PER_WORD = 16 };
    uint64_t *words_read = memo_slot(checker, RULE_DEBUG_POSITION, 0, 0);

    *words_read += string->count;
    if (*words_read / READINGS_PER_WORD > checker->word_count) {
        sf_spv_unsupported(checker, string, "source text that is repeated this often");
        columns->count = 0;
    }
    for (const char *text = columns->count ? operand_string(checker, string, 0) : ""; *text; text++) {
        if (*text == '\n')
            sf_vec_push(checker->arena, columns, 1);
        else
            sf_vec_last(columns)++;
    }
}

/* For each line of a DebugSource's text, the column just past its end. Empty when they were not counted. */
static const sf_u32_vec *columns_of(struct checker *checker, const struct inst *source)
{
    uint64_t known = *memo_slot(checker, RULE_DEBUG_POSITION, source->id, 0);

    if (!known) {
        sf_u32_vec *columns = sf_alloc(checker->arena, 1, sizeof *columns);

        sf_vec_push(checker->arena, columns, 1);
        count_columns(checker, columns, operand(checker, source, FIRST_ARGUMENT + 1));
        for (const struct inst *next = source + 1; debug_number(next, source->set) == DEBUG(SOURCE_CONTINUED); next++)
            count_columns(checker, columns, operand(checker, next, FIRST_ARGUMENT));
        known = (uintptr_t)columns;
        *memo_slot(checker, RULE_DEBUG_POSITION, source->id, 0) = known;
    }
    return (const sf_u32_vec *)(uintptr_t)known; /* NOLINT(performance-no-int-to-ptr): the map holds integers */
}

static bool check_position(struct checker *checker, const struct inst *inst, uint32_t source_argument, uint64_t line,
                           uint64_t column)
{
    const struct inst *source = operand(checker, inst, FIRST_ARGUMENT + source_argument);

    if (!line || debug_number(source, inst->set) != DEBUG(SOURCE) || source->count <= FIRST_ARGUMENT + 1)
        return true;

    const sf_u32_vec *columns = columns_of(checker, source);

    return !columns->count || (line <= columns->count && column <= columns->data[line - 1]) ||
           report(checker, RULE_DEBUG_POSITION, inst, "line %u, column %u lies outside the source text", (uint32_t)line,
                  (uint32_t)column);
}

static bool check_line(struct checker *checker, const struct inst *inst)
{
    uint64_t first_line = number_at(checker, inst, 1), last_line = number_at(checker, inst, 2);
    uint64_t first_column = number_at(checker, inst, 3), last_column = number_at(checker, inst, 4);

    if (!first_line)
        return report(checker, RULE_DEBUG_POSITION, inst, "lines count from 1");
    if (last_line < first_line || (last_line == first_line && last_column < first_column))
        return report(checker, RULE_DEBUG_POSITION, inst, "the range ends before it starts");
    return check_position(checker, inst, 0, first_line, first_column) &&
           check_position(checker, inst, 0, last_line, last_column);
}

static void check_place(struct checker *checker, const struct inst *inst)
{
    const uint64_t *row = row_of(inst);

    for (uint32_t i = 0; row[i] && row[i + 1]; i++)
        if (row[i] == SOURCE && row[i + 1] == NUMBER_ID && row[i + 2] == NUMBER_ID)
            check_position(checker, inst, i, number_at(checker, inst, i + 1), number_at(checker, inst, i + 2));
}

/* An array's length is an integer constant, or a variable of an unsigned basic type. */
static bool is_length(const struct checker *checker, const struct inst *inst, const struct inst *length)
{
    uint64_t value = 1;

    if (is_constant(length))
        return sf_spv_type_is(checker, length->type, INT | SCALAR | BITS_32 | BITS_64) &&
               (inst->set == SPV_SET_SHADER_DEBUG || (int_value(length, &value) && value));

    const struct inst *type = operand(checker, length, FIRST_ARGUMENT + 1);

    value = number_at(checker, type, 1);
    return debug_number(type, inst->set) == DEBUG(TYPE_BASIC) && (value == 32 || value == 64) &&
           number_at(checker, type, 2) == SPV_SHADER_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING_UNSIGNED;
}

static bool can_inherit(const struct checker *checker, const struct inst *inst, uint32_t argument)
{
    const struct inst *composite = operand(checker, inst, FIRST_ARGUMENT + argument);

    return number_at(checker, composite, 1) != SPV_SHADER_DEBUG_COMPOSITE_TYPE_UNION;
}

static void check_numbers(struct checker *checker, const struct inst *inst)
{
    enum { ENUM_SIZE = 6, MAX_COMPONENTS = 4 };
    const char *fault = NULL;

    switch (inst->operands[1]) {
    case DEBUG(TYPE_VECTOR):
    case DEBUG(TYPE_MATRIX):
        if (number_at(checker, inst, 1) - 1 >= MAX_COMPONENTS &&
            (!number_at(checker, inst, 1) || !has_capability(checker, SPV_CAPABILITY_LONG_VECTOR_EXT)))
            fault = "the count must be 1 to 4";
        break;
    case DEBUG(TYPE_ARRAY):
        for (uint32_t i = FIRST_ARGUMENT + 1; i < inst->count; i++)
            if (!is_length(checker, inst, operand(checker, inst, i)))
                fault = "each length must be a 32- or 64-bit integer constant, or an unsigned variable of that size";
        break;
    case DEBUG(TYPE_ENUM):
        if (!number_at(checker, inst, ENUM_SIZE))
            fault = "the size must be a positive integer";
        break;
    case DEBUG(TYPE_INHERITANCE):
        if (!can_inherit(checker, inst, 0) || (inst->set != SPV_SET_SHADER_DEBUG && !can_inherit(checker, inst, 1)))
            fault = "a union takes no part in inheritance";
        break;
    case DEBUG(FUNCTION_DEFINITION):
        if (inst->function && operand(checker, inst, FIRST_ARGUMENT + 1) != inst->function->inst)
            fault = "the definition must be the function that it stands in";
        break;
    default:
        break;
    }
    if (fault)
        report(checker, RULE_DEBUG_VALUE, inst, "%s", fault);
}

void sf_spv_check_debug_info(struct checker *checker, const struct inst *inst)
{
    enum { VERSION_WITH_SIZED_TYPES = 101 };
    const struct sf_spv_entry *entry = sf_spv_by_value(&sf_spv_sets[inst->set], inst->operands[1]);

    /* Later versions of the shader set may add instructions. */
    if (!sf_spv_expect_result(checker, RULE_DEBUG_RESULT_TYPE, inst, OPAQUE(VOID)) || !entry ||
        entry->value >= SF_COUNT(rows) || !row_of(inst)[0])
        return;
    if (entry->value >= DEBUG(TYPE_VECTOR_ID_EXT) &&
        sf_spv_set_version(checker, operand(checker, inst, 0)) < VERSION_WITH_SIZED_TYPES)
        report(checker, RULE_EXTENDED_SET_VERSION, inst, "%s is newer than the imported set", entry->name);
    if (!check_operands(checker, inst, entry))
        return;
    check_numbers(checker, inst);
    if (entry->value == DEBUG(LINE))
        check_line(checker, inst);
    else
        check_place(checker, inst);
}
