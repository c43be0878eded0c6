/* GPU machine IR in the manner of Mesa's ACO. One form serves a program before register allocation, after it, and with
 * physical registers only: a value has a class whether or not it has a temporary, and the rules read the class.
 * Everything is plain data in an arena, and may be edited; call sf_gpu_resolve() again afterwards. */
#ifndef SF_GPU_PROGRAM_H
#define SF_GPU_PROGRAM_H

#include "core/gpu/modifiers.h"

enum sf_gpu_bank { SF_GPU_NO_BANK, SF_GPU_SGPR, SF_GPU_VGPR };

/* Scalar register numbers with a meaning of their own. */
enum {
    SF_GPU_REG_VCC = 106,
    SF_GPU_REG_TTMP = 108, /* the trap handler's, in which GFX12 passes the workgroup's id */
    SF_GPU_REG_M0 = 124,
    SF_GPU_REG_NULL = 125,
    SF_GPU_REG_EXEC = 126,
    SF_GPU_REG_SCC = 253,
    SF_GPU_VGPR_COUNT = 256
};

struct sf_gpu_class {
    uint8_t bank; /* none for a constant, and for a temporary that is never defined */
    bool linear;  /* a VGPR that is live in every lane, like an SGPR */
    bool subdword;
    uint16_t bytes;
};

struct sf_gpu_register {
    uint8_t bank;   /* none before one is assigned */
    uint16_t bytes; /* 0 for a name that ACO prints for one dword or two, such as vcc */
    uint32_t byte;  /* four times the register's number, plus the offset in it */
};

enum sf_gpu_value_kind { SF_GPU_REGISTER, SF_GPU_UNDEF, SF_GPU_INLINE, SF_GPU_LITERAL };

enum sf_gpu_value_flag {
    SF_GPU_NEG = 1 << 0,
    SF_GPU_ABS = 1 << 1,
    SF_GPU_HI = 1 << 2,
    SF_GPU_LO = 1 << 3,
    SF_GPU_NEG_LOW = 1 << 4,       /* packed: *[-1,1] */
    SF_GPU_NEG_HIGH = 1 << 5,      /* packed: *[1,-1] */
    SF_GPU_LOW_FROM_HIGH = 1 << 6, /* packed: .y_ */
    SF_GPU_HIGH_FROM_LOW = 1 << 7, /* packed: ._x */
    SF_GPU_LATE_KILL = 1 << 8,     /* still read after the definitions are written */
    SF_GPU_KILL = 1 << 9,
    SF_GPU_PRECISE = 1 << 10,
    SF_GPU_NUW = 1 << 11,
    SF_GPU_NO_CSE = 1 << 12,
    SF_GPU_IS_16_BIT = 1 << 13,
    SF_GPU_IS_24_BIT = 1 << 14,
    SF_GPU_FLOAT = 1 << 15,        /* an inline constant that holds the bits of a 32-bit float */
    SF_GPU_CLASS_GIVEN = 1 << 16,  /* an operand without a temporary whose class is spelled out */
    SF_GPU_MAYBE_LINEAR = 1 << 17, /* a VGPR without a temporary that nothing earlier defines */
    SF_GPU_JOINS_NEXT = 1 << 18    /* forms one vector with the next operand */
};

enum {
    SF_GPU_PACKED_FLAGS = SF_GPU_NEG_LOW | SF_GPU_NEG_HIGH | SF_GPU_LOW_FROM_HIGH | SF_GPU_HIGH_FROM_LOW,
    SF_GPU_SOURCE_FLAGS = SF_GPU_NEG | SF_GPU_ABS | SF_GPU_HI | SF_GPU_LO | SF_GPU_PACKED_FLAGS
};

#define SF_GPU_INVERSE_TWO_PI 0x3e22f983u

/* The last one, 1/(2*PI), came with GFX8. */
enum { SF_GPU_INLINE_FLOAT_COUNT = 9 };

extern const struct sf_gpu_inline_float {
    const char *name;
    uint32_t single;
    uint16_t half;
} sf_gpu_inline_floats[SF_GPU_INLINE_FLOAT_COUNT];

/* A definition or an operand. */
struct sf_gpu_value {
    uint8_t kind;
    uint8_t widths; /* ACO does not always print a width: the sum of the byte counts (1, 2, 4, 8) that it may have */
    struct sf_gpu_class rc;
    struct sf_gpu_register reg;
    uint32_t flags;
    uint32_t temp;  /* 0 for none */
    uint32_t index; /* of the temporary in the program's list, plus one; 0 when it has no definition */
    uint64_t constant;
};

typedef SF_VEC(struct sf_gpu_value) sf_gpu_value_vec;

struct sf_gpu_instr {
    const struct sf_gpu_opcode *opcode; /* NULL when the line was not understood */
    bool e64_name;                      /* ACO's name for the opcode ends in _e64 */
    sf_gpu_value_vec definitions, operands;
    SF_VEC(struct sf_gpu_modifier) modifiers;
    uint64_t present; /* of SF_GPU_MOD() */

    /* A dual-issue pair is one instruction. This many of its values are the first half's, and the rest the second's. */
    const struct sf_gpu_opcode *second;
    uint16_t first_definitions, first_operands;

    struct sf_bytes source; /* the line that it was read from */
    uint32_t line;
    const char *problem; /* with no opcode: what was expected, or NULL for an opcode that is not known */
    struct sf_bytes unknown_name;
};

typedef SF_VEC(struct sf_gpu_instr) sf_gpu_instr_vec;

struct sf_gpu_block {
    uint32_t label;
    sf_u32_vec logical_predecessors, linear_predecessors;
    struct sf_bytes kind; /* as printed: "uniform, top-level, " */
    sf_gpu_instr_vec instrs;
    struct sf_bytes source;
    uint32_t line;
};

enum sf_gpu_phase {
    SF_GPU_PHASE_UNSAID,
    SF_GPU_PHASE_SELECTED,
    SF_GPU_PHASE_SPILLED,
    SF_GPU_PHASE_ALLOCATED,
    SF_GPU_PHASE_LOWERED /* temporaries that are still printed no longer mean anything */
};

struct sf_gpu_temp {
    const struct sf_gpu_value *definition; /* the first */
    uint32_t block, instr;
};

struct sf_gpu_program {
    enum sf_gfx gfx;
    unsigned wave;
    enum sf_gpu_phase phase;
    struct sf_bytes stage; /* what follows "ACO shader stage: " */
    uint32_t line;
    SF_VEC(struct sf_gpu_block) blocks;

    /* Set by sf_gpu_resolve(). */
    SF_VEC(struct sf_gpu_temp) temps;
    bool allocated; /* every value must have its register */
};

/* Lists the temporaries, and gives each operand the class of its definition or its register. */
void sf_gpu_resolve(struct sf_arena *arena, struct sf_gpu_program *program);

/* Leaves physical registers only. The program must be resolved and allocated. */
void sf_gpu_drop_temporaries(struct sf_gpu_program *program);

/* Undoes register allocation, keeping the registers that ACO fixes beforehand. The program must be resolved. */
void sf_gpu_drop_registers(struct sf_gpu_program *program);

/* Deep copies. */
struct sf_gpu_instr sf_gpu_instr_copy(struct sf_arena *arena, const struct sf_gpu_instr *instr);
struct sf_gpu_program sf_gpu_program_copy(struct sf_arena *arena, const struct sf_gpu_program *program);

void sf_gpu_insert_instr(struct sf_arena *arena, struct sf_gpu_block *block, uint32_t index, struct sf_gpu_instr instr);
void sf_gpu_remove_instr(struct sf_gpu_block *block, uint32_t index);
void sf_gpu_remove_value(sf_gpu_value_vec *values, uint32_t index);

/* The largest temporary that the program mentions. */
uint32_t sf_gpu_last_temp(const struct sf_gpu_program *program);

/* Replaces any modifier of the same kind. The word must outlive the instruction. */
void sf_gpu_set_modifier(struct sf_arena *arena, struct sf_gpu_instr *instr, const char *word);
void sf_gpu_remove_modifier(struct sf_gpu_instr *instr, uint32_t index);

/* The value of the first modifier of a kind. */
int32_t sf_gpu_modifier_value(const struct sf_gpu_instr *instr, enum sf_gpu_modifier_kind kind, int32_t otherwise);

/* An inline constant where the hardware has one for this 32-bit value, otherwise a literal. */
struct sf_gpu_value sf_gpu_constant(uint32_t value);

/* How an inline float is printed; NULL if these bits are not one. */
const char *sf_gpu_inline_float_name(uint64_t bits);

/* Whether the assembler turns this literal into an inline constant in such a slot. */
bool sf_gpu_literal_is_inline(uint64_t value, const struct sf_gpu_slot *slot, enum sf_gfx gfx);

/* How many SGPRs a program may allocate. */
unsigned sf_gpu_sgpr_count(enum sf_gfx gfx);

unsigned sf_gpu_slot_dwords(const struct sf_gpu_slot *slot, unsigned wave);

/* The one register that a slot can have; 0 when it can have others. */
unsigned sf_gpu_slot_register(const struct sf_gpu_slot *slot);

/* What the hardware reads and writes for an image instruction. The address is only defined from GFX10 on. */
unsigned sf_gpu_image_data_dwords(const struct sf_gpu_instr *instr, unsigned dmask, enum sf_gfx gfx);
unsigned sf_gpu_image_address_dwords(const struct sf_gpu_instr *instr);

/* The channels of an image instruction. ACO leaves them out when they are the first ones, as many as there is data. */
unsigned sf_gpu_image_dmask(const struct sf_gpu_instr *instr, enum sf_gfx gfx);

/* The index of the operand of a hardware instruction that a definition replaces; UINT32_MAX if there is none. */
uint32_t sf_gpu_tied_operand(const struct sf_gpu_instr *instr, uint32_t definition);

/* The dwords of each part of a ray's address, as GFX11 and later take it apart. The list ends with 0. */
const uint8_t *sf_gpu_ray_parts(const struct sf_gpu_instr *instr);

/* How many address fields an image instruction has. From GFX11 on, the last one may start a longer vector. */
unsigned sf_gpu_image_address_fields(const struct sf_gpu_opcode *opcode, enum sf_gfx gfx);

/* These two are views: they share their values with the instruction, and must not grow. */

/* Half 0 or 1 of a dual-issue pair. */
struct sf_gpu_instr sf_gpu_half(const struct sf_gpu_instr *pair, unsigned which);

/* Mesa 26 ends an instruction that helper lanes must skip with two lane masks: the real lanes, and whole quads. This is
 * the instruction without them. */
struct sf_gpu_instr sf_gpu_without_masks(const struct sf_gpu_instr *instr);

/* The operand at `*index` together with those that it joins, as one value. Moves the index past them. */
struct sf_gpu_value sf_gpu_take_joined(const struct sf_gpu_instr *instr, uint32_t *index);

/* Dumps do not print strict WQM, but only it takes its coordinates from a linear VGPR. */
bool sf_gpu_has_strict_wqm(const struct sf_gpu_instr *instr);

/* The operands of a DS instruction without m0, and without an undef in place of an address that it lacks. */
struct sf_gpu_span {
    uint32_t first, count;
};

struct sf_gpu_span sf_gpu_ds_operands(const struct sf_gpu_instr *instr);

/* The range of the `offset:` modifier, or of SMEM's constant offset. */
struct sf_gpu_range {
    int64_t least, most;
};

struct sf_gpu_range sf_gpu_offset_range(const struct sf_gpu_opcode *opcode, enum sf_gfx gfx);

static inline struct sf_gpu_class sf_gpu_class_of(enum sf_gpu_bank bank, unsigned bytes)
{
    return (struct sf_gpu_class){.bank = bank, .subdword = bytes % 4 != 0, .bytes = bytes};
}

static inline bool sf_gpu_same_class(struct sf_gpu_class a, struct sf_gpu_class b)
{
    return a.bank == b.bank && a.bytes == b.bytes && a.linear == b.linear;
}

static inline unsigned sf_gpu_dwords(const struct sf_gpu_value *value)
{
    return (value->rc.bytes + 3u) / 4;
}

static inline bool sf_gpu_is_constant(const struct sf_gpu_value *value)
{
    return value->kind >= SF_GPU_INLINE;
}

static inline bool sf_gpu_is_sgpr(const struct sf_gpu_value *value)
{
    return value->rc.bank == SF_GPU_SGPR;
}

static inline bool sf_gpu_is_vgpr(const struct sf_gpu_value *value)
{
    return value->rc.bank == SF_GPU_VGPR;
}

/* Whether it starts at this scalar register. */
static inline bool sf_gpu_is_at(const struct sf_gpu_value *value, unsigned number)
{
    return value->reg.bank == SF_GPU_SGPR && value->reg.byte == number * 4;
}

/* Whether it is in a register with a name and a purpose, such as vcc, m0 or scc. */
static inline bool sf_gpu_is_named(const struct sf_gpu_value *value)
{
    return value->reg.bank == SF_GPU_SGPR && value->reg.byte >= SF_GPU_REG_VCC * 4;
}

/* Linear values flow along the linear edges, and the others along the logical ones. */
static inline bool sf_gpu_is_linear(const struct sf_gpu_value *value)
{
    return value->rc.bank == SF_GPU_SGPR || value->rc.linear;
}

/* SGPR pairs start at an even register, and longer tuples at a multiple of 4. */
static inline unsigned sf_gpu_sgpr_alignment(unsigned dwords)
{
    return dwords > 2 ? 4 : SF_MAX(dwords, 1);
}

static inline bool sf_gpu_has(const struct sf_gpu_instr *instr, uint64_t modifiers)
{
    return instr->present & modifiers;
}

static inline enum sf_gpu_pseudo sf_gpu_pseudo_of(const struct sf_gpu_instr *instr)
{
    return instr->opcode ? instr->opcode->pseudo : SF_GPU_P_NONE;
}

static inline bool sf_gpu_is_logical_mark(const struct sf_gpu_instr *instr)
{
    return sf_gpu_pseudo_of(instr) == SF_GPU_P_LOGICAL_START || sf_gpu_pseudo_of(instr) == SF_GPU_P_LOGICAL_END;
}

static inline bool sf_gpu_is_phi(const struct sf_gpu_instr *instr)
{
    return sf_gpu_pseudo_of(instr) >= SF_GPU_P_PHI && sf_gpu_pseudo_of(instr) <= SF_GPU_P_BOOLEAN_PHI;
}

/* The blocks that a phi's operands come from. */
static inline const sf_u32_vec *sf_gpu_phi_sources(const struct sf_gpu_block *block, const struct sf_gpu_instr *phi)
{
    return sf_gpu_pseudo_of(phi) == SF_GPU_P_LINEAR_PHI ? &block->linear_predecessors : &block->logical_predecessors;
}

#endif
