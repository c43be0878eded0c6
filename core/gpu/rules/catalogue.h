/* Every rule of the GPU machine IR. docs/gpu-ir.md groups them by what they check. */
#ifndef SF_GPU_RULES_CATALOGUE_H
#define SF_GPU_RULES_CATALOGUE_H

#include "core/base/report.h"

/* The last column is where a rule comes from: ACO's IR, AMD's instruction set guides, or our text form. */
/* clang-format off */
#define SF_GPU_RULES(RULE) \
    RULE(TEXT_SYNTAX,               "text.syntax",                 "Each line of a program is a block, its predecessors, an instruction or a comment.", TEXT) \
    RULE(TARGET_SUPPORTED,          "target.supported",            "Wave32 needs GFX10 or later.", ISA) \
    RULE(OPCODE_KNOWN,              "opcode.known",                "An opcode exists; an unknown pseudo-instruction is unsupported.", ISA) \
    RULE(OPCODE_GENERATION,         "opcode.generation",           "The GFX level has the opcode.", ISA) \
    RULE(OPCODE_ENCODING,           "opcode.encoding",             "The opcode has the encoding that is asked for.", ISA) \
    RULE(DEFINITION_COUNT,          "definition.count",            "An instruction has as many definitions as its opcode takes.", ACO) \
    RULE(DEFINITION_SIZE,           "definition.size",             "A definition is as wide as what the opcode writes.", ISA) \
    RULE(DEFINITION_FIXED_REGISTER, "definition.fixed-register",   "An implicit result is fixed to scc or exec.", ISA) \
    RULE(OPERAND_COUNT,             "operand.count",               "An instruction has as many operands as its opcode takes.", ACO) \
    RULE(OPERAND_SIZE,              "operand.size",                "An operand is as wide as what the opcode reads.", ISA) \
    RULE(OPERAND_FIXED_REGISTER,    "operand.fixed-register",      "An implicit operand is fixed to scc, exec, vcc, m0 or null.", ISA) \
    RULE(OPERAND_TIED,              "operand.tied",                "An operand that the hardware overwrites shares the definition's register.", ISA) \
    RULE(OPERAND_UNDEF,             "operand.undef",               "Only an operand that may go unread is undef.", ACO) \
    RULE(OPERAND_INLINE_CONSTANT,   "operand.inline-constant",     "The inline constant 1/(2*PI) needs GFX8 or later.", ISA) \
    RULE(OPERAND_WQM_MASKS,         "operand.wqm-masks",           "The two masks that end an instruction which helper lanes skip are both lane masks, or both undef.", ACO) \
    RULE(LITERAL_COUNT,             "literal.count",               "An ALU instruction has at most one distinct literal.", ISA) \
    RULE(LITERAL_ENCODING,          "literal.encoding",            "A literal has 32 bits, never goes with SDWA or DPP, and needs GFX10 in VOP3 and VOP3P.", ISA) \
    RULE(MODIFIER_FORMAT,           "modifier.format",             "A modifier belongs to the instruction's format; an unknown one is unsupported.", ISA) \
    RULE(MODIFIER_GENERATION,       "modifier.generation",         "The GFX level has the modifier.", ISA) \
    RULE(MODIFIER_VALUE,            "modifier.value",              "A modifier has a value that it can take, and appears once.", ISA) \
    RULE(SALU_DEFINITION_TYPE,      "salu.definition-type",        "A scalar instruction writes SGPRs.", ACO) \
    RULE(SALU_OPERAND_TYPE,         "salu.operand-type",           "A scalar instruction reads SGPRs, and constants where its opcode allows.", ACO) \
    RULE(VALU_DEFINITION_TYPE,      "valu.definition-type",        "Comparisons, carries and lane reads write SGPRs; other vector instructions write VGPRs.", ACO) \
    RULE(VALU_OPERAND_TYPE,         "valu.operand-type",           "A lane mask operand is an SGPR, and the constant of madak, madmk, fmaak and fmamk is a constant.", ISA) \
    RULE(VALU_SGPR_POSITION,        "valu.sgpr-position",          "An SGPR is only read where the encoding has room for one.", ACO) \
    RULE(VALU_CONSTANT_POSITION,    "valu.constant-position",      "A constant is only read where the encoding has room for one.", ACO) \
    RULE(VALU_CONSTANT_BUS,         "valu.constant-bus",           "A vector instruction reads one SGPR or literal, or two from GFX10 on except in 64-bit shifts.", ACO) \
    RULE(VALU_LANE_MASK,            "valu.lane-mask",              "Outside VOP3, a lane mask is vcc.", ACO) \
    RULE(VALU_MODIFIER,             "valu.modifier",               "The opcode and its encoding have the neg, abs, clamp and output modifiers that are used.", ISA) \
    RULE(VALU_READLANE,             "valu.readlane",               "A lane read takes one VGPR, and a lane from an SGPR or a constant.", ACO) \
    RULE(VALU_WRITELANE,            "valu.writelane",              "A lane write takes its value and lane from SGPRs or constants, and one VGPR to update.", ACO) \
    RULE(VALU_PERMLANE,             "valu.permlane",               "A lane permutation takes a VGPR, and selects lanes by SGPRs or constants.", ACO) \
    RULE(SDWA_AVAILABLE,            "sdwa.available",              "SDWA needs GFX8 to GFX10.3 and a 32-bit VOP1, VOP2 or VOPC opcode that has it.", ACO) \
    RULE(SDWA_OUTPUT_MODIFIER,      "sdwa.output-modifier",        "With SDWA, an output modifier needs GFX9, and a clamped comparison needs GFX8.", ACO) \
    RULE(SDWA_SELECTION,            "sdwa.selection",              "An SDWA selection lies inside its operand, and covers a sub-dword definition exactly.", ACO) \
    RULE(DPP_AVAILABLE,             "dpp.available",               "DPP needs GFX8, DPP8 needs GFX10, DPP with VOP3 needs GFX11, and the opcode must have it.", ISA) \
    RULE(OPSEL_AVAILABLE,           "opsel.available",             "Selecting half of a register needs GFX9 and an opcode that has opsel.", ACO) \
    RULE(OPSEL_SUBDWORD,            "opsel.subdword",              "Nothing selects the high half for a 16-bit value, unless its register puts it there.", ACO) \
    RULE(VOPD_PAIR,                 "vopd.pair",                   "Dual issue joins two v_dual opcodes in wave32, and the integer ones come second.", ISA) \
    RULE(VOPD_DESTINATION,          "vopd.destination",            "A pair writes one even and one odd VGPR.", ISA) \
    RULE(VOPD_SOURCE_BANK,          "vopd.source-bank",            "The halves of a pair read each source from different VGPR banks.", ISA) \
    RULE(VOPD_DEPENDENCY,           "vopd.dependency",             "On GFX12, the second half of a pair does not read what the first writes.", ISA) \
    RULE(INTERP_OPERAND_TYPE,       "interp.operand-type",         "Interpolation reads and writes VGPRs; v_interp_mov_f32 picks its vertex by a constant.", ISA) \
    RULE(CREATE_VECTOR_SIZE,        "create-vector.size",          "The operands of p_create_vector add up to its definition.", ACO) \
    RULE(CREATE_VECTOR_ALIGNMENT,   "create-vector.alignment",     "An operand of p_create_vector of a dword or more starts on a dword.", ACO) \
    RULE(CREATE_VECTOR_TYPE,        "create-vector.type",          "A vector of SGPRs is built from SGPRs and constants.", ACO) \
    RULE(EXTRACT_VECTOR_OPERANDS,   "extract-vector.operands",     "p_extract_vector takes a register and a constant index.", ACO) \
    RULE(EXTRACT_VECTOR_INDEX,      "extract-vector.index",        "The element that p_extract_vector takes lies inside the vector.", ACO) \
    RULE(EXTRACT_VECTOR_TYPE,       "extract-vector.type",         "p_extract_vector takes no SGPR out of VGPRs.", ACO) \
    RULE(EXTRACT_VECTOR_SUBDWORD,   "extract-vector.subdword",     "Taking a sub-dword element out of SGPRs needs GFX9.", ACO) \
    RULE(SPLIT_VECTOR_OPERAND,      "split-vector.operand",        "p_split_vector splits a register, not a constant.", ACO) \
    RULE(SPLIT_VECTOR_SIZE,         "split-vector.size",           "The definitions of p_split_vector add up to its operand.", ACO) \
    RULE(SPLIT_VECTOR_TYPE,         "split-vector.type",           "VGPRs split into VGPRs.", ACO) \
    RULE(SPLIT_VECTOR_SUBDWORD,     "split-vector.subdword",       "Splitting SGPRs into sub-dword parts needs GFX9.", ACO) \
    RULE(PARALLELCOPY_COUNT,        "parallelcopy.count",          "p_parallelcopy has a definition for each operand.", ACO) \
    RULE(PARALLELCOPY_SIZE,         "parallelcopy.size",           "A copy is as wide as its source.", ACO) \
    RULE(PARALLELCOPY_TYPE,         "parallelcopy.type",           "No VGPR is copied to an SGPR.", ACO) \
    RULE(PARALLELCOPY_LINEAR,       "parallelcopy.linear",         "Linear VGPRs are copied from and to linear VGPRs only.", ACO) \
    RULE(PHI_PREDECESSORS,          "phi.predecessors",            "A phi has an operand for each logical predecessor, or each linear one for p_linear_phi.", ACO) \
    RULE(PHI_DEFINITION_TYPE,       "phi.definition-type",         "Once instruction selection is past, p_phi defines a VGPR.", ACO) \
    RULE(PHI_OPERAND_TYPE,          "phi.operand-type",            "p_linear_phi reads SGPRs, linear VGPRs and constants.", ACO) \
    RULE(PHI_SIZE,                  "phi.size",                    "A phi's operands have as many dwords as its definition.", ACO) \
    RULE(PHI_POSITION,              "phi.position",                "Phis come first in their block.", ACO) \
    RULE(BITFIELD_OPERANDS,         "extract-insert.operands",     "p_extract and p_insert take a register, and constants for the index, size and sign extension.", ACO) \
    RULE(BITFIELD_TYPE,             "extract-insert.type",         "p_extract and p_insert make no SGPR from a VGPR.", ACO) \
    RULE(BITFIELD_SCC,              "extract-insert.scc",          "p_extract and p_insert on SGPRs also define scc.", ACO) \
    RULE(BITFIELD_SIZE,             "extract-insert.size",         "The data of p_insert is as wide as its definition.", ACO) \
    RULE(BITFIELD_BITS,             "extract-insert.bits",         "p_extract takes 8, 16 or 32 bits that the data has; p_insert 8 or 16, fewer than it has.", ACO) \
    RULE(BITFIELD_INDEX,            "extract-insert.index",        "The field of p_extract or p_insert lies inside the data.", ACO) \
    RULE(BITFIELD_SUBDWORD,         "extract-insert.subdword",     "Making a sub-dword value from an SGPR by p_extract or p_insert needs GFX9.", ACO) \
    RULE(EPILOG_DEFINITIONS,        "epilog.definitions",          "p_jump_to_epilog defines nothing.", ACO) \
    RULE(EPILOG_ADDRESS,            "epilog.address",              "The first operand of p_jump_to_epilog is an SGPR pair.", ACO) \
    RULE(EPILOG_OUTPUTS,            "epilog.outputs",              "The further operands of p_jump_to_epilog are registers or undef.", ACO) \
    RULE(DUAL_SOURCE_DEFINITIONS,   "dual-source.definitions",     "p_dual_src_export_gfx11 defines two VGPR vectors, a v1 or lane mask, a lane mask, vcc and scc.", ACO) \
    RULE(DUAL_SOURCE_OPERANDS,      "dual-source.operands",        "p_dual_src_export_gfx11 takes eight VGPRs or undefs, and perhaps two masks.", ACO) \
    RULE(CALL_DEFINITIONS,          "call.definitions",            "p_call defines the return address, perhaps vcc, and at most one value per parameter, in fixed registers.", ACO) \
    RULE(CALL_OPERANDS,             "call.operands",               "p_call takes the stack pointer and a constant, then both callee addresses and the parameters in fixed registers.", ACO) \
    RULE(LINEAR_VGPR_START,         "linear-vgpr.start",           "p_start_linear_vgpr defines one linear VGPR, which any operands fill exactly.", ACO) \
    RULE(LINEAR_VGPR_OPERAND,       "linear-vgpr.operand",         "p_end_linear_vgpr, spills to lanes, reloads and p_interp_gfx11 take a linear VGPR.", ACO) \
    RULE(LINEAR_VGPR_KILL,          "linear-vgpr.kill",            "A linear VGPR is read for the last time in a top-level block.", ACO) \
    RULE(REDUCTION_OPERAND_TYPE,    "reduction.operand-type",      "Reductions and scans read VGPRs.", ACO) \
    RULE(REDUCTION_DEFINITION_TYPE, "reduction.definition-type",   "A reduction of all 64 lanes defines an SGPR.", ACO) \
    RULE(PSEUDO_SCALAR,             "pseudo.scalar",               "Conditions, lane masks and the result of p_as_uniform are scalar.", ACO) \
    RULE(MEMORY_OFFSET,             "memory.offset",               "A constant offset fits the instruction's offset field.", ISA) \
    RULE(MEMORY_ATOMIC_RETURN,      "memory.atomic-return",        "An atomic has a definition exactly when it has glc, or on GFX12 atomic_return.", ISA) \
    RULE(MEMORY_CACHE_POLICY,       "memory.cache-policy",         "A cache hint of GFX12 is one that the kind of access has: load, store, atomic or scalar.", ISA) \
    RULE(SMEM_BASE,                 "smem.base",                   "The base of a scalar memory access is in SGPRs.", ACO) \
    RULE(SMEM_OFFSET,               "smem.offset",                 "The offset of a scalar memory access is a constant or an SGPR, or from GFX9 on both.", ACO) \
    RULE(SMEM_DATA,                 "smem.data",                   "Scalar memory reads and writes SGPRs other than m0 and exec.", ACO) \
    RULE(BUFFER_RESOURCE,           "buffer.resource",             "The resource of MUBUF and MTBUF is four SGPRs.", ACO) \
    RULE(BUFFER_ADDRESS,            "buffer.address",              "The address of MUBUF and MTBUF is as many VGPRs as offen, idxen and addr64 call for.", ACO) \
    RULE(BUFFER_SCALAR_OFFSET,      "buffer.scalar-offset",        "The scalar offset of MUBUF and MTBUF is an SGPR or an inline constant, which on GFX12 is 0.", ISA) \
    RULE(BUFFER_DATA,               "buffer.data",                 "MUBUF and MTBUF load to and store from VGPRs.", ACO) \
    RULE(BUFFER_D16,                "buffer.d16",                  "Only D16 and narrow buffer loads define sub-dword values, and those of at most 8 bytes.", ACO) \
    RULE(MIMG_RESOURCE,             "mimg.resource",               "An image resource is four or eight SGPRs.", ACO) \
    RULE(MIMG_SAMPLER,              "mimg.sampler",                "A sampler is four SGPRs, and is undef only where the opcode takes none.", ACO) \
    RULE(MIMG_DATA,                 "mimg.data",                   "Image data is in VGPRs; a data operand serves a store, or matches the result of an atomic or a TFE or LWE load.", ACO) \
    RULE(MIMG_DMASK,                "mimg.dmask",                  "Image data has a dword for each channel; gathers take one channel, and atomics one or two values.", ISA) \
    RULE(MIMG_ADDRESS,              "mimg.address",                "An image address is in VGPRs, as many as the opcode reads.", ACO) \
    RULE(MIMG_NSA,                  "mimg.nsa",                    "An address in several parts needs GFX10 and a field for each; only a ray's, or from GFX11 on the last, are vectors.", ACO) \
    RULE(MIMG_STRICT_WQM,           "mimg.strict-wqm",             "With strict WQM, the address is a linear VGPR that has room for the single VGPRs after it.", ACO) \
    RULE(MIMG_D16,                  "mimg.d16",                    "Only D16 image loads define sub-dword values, and those of at most 8 bytes.", ACO) \
    RULE(DS_OPERAND_TYPE,           "ds.operand-type",             "A DS instruction reads VGPRs and m0.", ACO) \
    RULE(DS_DEFINITION_TYPE,        "ds.definition-type",          "A DS instruction writes VGPRs.", ACO) \
    RULE(DS_GDS,                    "ds.gds",                      "An opcode for GDS alone has gds, and one for LDS alone does not.", ISA) \
    RULE(EXP_OPERAND_TYPE,          "exp.operand-type",            "An export reads single VGPRs or undef.", ACO) \
    RULE(EXP_TARGET,                "exp.target",                  "The GFX level has the export target.", ISA) \
    RULE(FLAT_ADDRESS,              "flat.address",                "The vector address of FLAT, GLOBAL and SCRATCH is in VGPRs: two, or one beside a scalar address.", ACO) \
    RULE(FLAT_SCALAR_ADDRESS,       "flat.scalar-address",         "The scalar address is undef for FLAT, and undef or in SGPRs for GLOBAL and SCRATCH.", ACO) \
    RULE(FLAT_DATA,                 "flat.data",                   "FLAT, GLOBAL and SCRATCH load to and store from VGPRs.", ACO) \
    RULE(SCRATCH_ADDRESS,           "scratch.address",             "SCRATCH needs an address before GFX10.3, and has only one before GFX11.", ACO) \
    RULE(CFG_BLOCK_INDEX,           "cfg.block-index",             "Blocks are numbered in order from BB0.", ACO) \
    RULE(CFG_PREDECESSORS,          "cfg.predecessors",            "Predecessors exist and are listed in rising order.", ACO) \
    RULE(CFG_CRITICAL_EDGE,         "cfg.critical-edge",           "No edge leads from a block with several successors to one with several predecessors.", ACO) \
    RULE(CFG_BRANCH,                "cfg.branch",                  "A branch ends its block, and its targets are linear successors.", ACO) \
    RULE(CFG_LOGICAL_PART,          "cfg.logical-part",            "A block has one p_logical_start and then one p_logical_end, or neither; only a logical block has code between them.", ACO) \
    RULE(SSA_SINGLE_DEFINITION,     "ssa.single-definition",       "A temporary is defined once.", ACO) \
    RULE(SSA_DEFINED,               "ssa.defined",                 "A temporary that is read has a definition.", ACO) \
    RULE(SSA_DOMINANCE,             "ssa.dominance",               "A temporary is defined on every path to its uses.", ACO) \
    RULE(REGISTER_ASSIGNED,         "register.assigned",           "After register allocation, every temporary has a register.", ACO) \
    RULE(REGISTER_RANGE,            "register.range",              "A register exists, and the encoding reaches it.", ISA) \
    RULE(REGISTER_CLASS,            "register.class",              "A register is of the kind and size of its value's class.", ACO) \
    RULE(REGISTER_ALIGNMENT,        "register.alignment",          "SGPR pairs start at an even register, and longer tuples at a multiple of 4.", ISA) \
    RULE(REGISTER_SUBDWORD,         "register.subdword",           "A value starts inside a register only where the instruction can reach it there.", ACO) \
    RULE(REGISTER_VECTOR,           "register.vector",             "Operands that are bracketed as one vector are in consecutive registers.", ACO) \
    RULE(REGISTER_CONSISTENT,       "register.consistent",         "After register allocation, a temporary is read from the register that it was written to.", ACO) \
    RULE(REGISTER_OVERLAP,          "register.overlap",            "Nothing overwrites a register whose value is still needed.", ACO)
/* clang-format on */

#define SF_GPU_RULE_ENUMERATOR(name, id, statement, source) SF_GPU_RULE_##name,

enum sf_gpu_rule { SF_GPU_RULES(SF_GPU_RULE_ENUMERATOR) SF_GPU_RULE_COUNT };

extern const struct sf_rule sf_gpu_rules[SF_GPU_RULE_COUNT];

#endif
