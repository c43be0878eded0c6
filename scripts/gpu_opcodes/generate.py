#!/usr/bin/env python3
"""Writes the table of GPU hardware opcodes to standard output. Usage: generate.py [LLVM-MC]

The disassembler names the opcodes of each generation and shows an example of each. The assembler is then asked which
of them each generation has, and which operands, encodings and modifiers it takes for them."""
import copy
import re
import sys
import textwrap

import names
from assembler import CHIPS, Assembler
from probe import Probe, Row, Slot, width

BUCKETS = 4096
Table = dict[str, dict[int, Row]]


def by_hand() -> Table:
    """Formats with a handful of opcodes, whose operands in ACO have little to do with their assembly."""
    table: Table = {}
    vgpr, m0 = Slot("DATA", 1, ["TAKES_VGPR"]), Slot("M0", 1, ["TAKES_SGPR"])
    negatable = Slot("DATA", 1, ["TAKES_VGPR", "TAKES_NEG"])
    halved = Slot("DATA", 1, [*negatable.flags, "TAKES_OPSEL"])
    scalar = Slot("DATA", 1, ["TAKES_SGPR", "TAKES_SPECIAL"])
    constant = Slot("DATA", 1, ["TAKES_INLINE", "TAKES_LITERAL"])
    results: dict[str, list[Slot]] = {"EXP": [], "MUBUF": [], "SMEM": [],
                                      "SOP2": [scalar, Slot("SCC", 1, ["TAKES_SGPR"])]}

    def add(listed: str, first: int, last: int, form: str, operands: list[Slot], *flags: str) -> None:
        for name, gfx in ((name, gfx) for name in listed.split() for gfx in CHIPS if first <= gfx <= last):
            assembly = re.sub("_inreg|_hi", "", names.assembly_name(name, gfx))
            definitions = results.get(form, [vgpr])
            if "HAS_OPSEL" in flags:
                definitions = [Slot("DATA", 1, ["TAKES_VGPR", "TAKES_OPSEL"])]
            table.setdefault(name, {})[gfx] = Row(form, assembly, "", definitions, operands, list(flags))

    add("v_interp_p1_f32", 60, 103, "VINTRP", [vgpr, m0])
    add("v_interp_p2_f32", 60, 103, "VINTRP", [vgpr, m0, Slot("TIED", 1, ["TAKES_VGPR"])])
    add("v_interp_mov_f32", 60, 103, "VINTRP", [Slot("DATA", 1, ["TAKES_INLINE"]), m0])
    add("v_interp_p1ll_f16", 80, 103, "VINTRP", [vgpr, m0], "NARROW")
    add("v_interp_p1lv_f16 v_interp_p2_f16", 80, 103, "VINTRP", [vgpr, m0, vgpr], "NARROW")
    add("v_interp_p2_legacy_f16", 80, 90, "VINTRP", [vgpr, m0, vgpr], "NARROW")
    add("v_interp_p2_hi_f16", 90, 103, "VINTRP", [vgpr, m0, vgpr], "NARROW", "HIGH_HALF")
    add("v_interp_p10_f32_inreg v_interp_p2_f32_inreg", 110, 120, "VINTERP", [negatable] * 3, "HAS_E64", "HAS_CLAMP")
    add("v_interp_p10_f16_f32_inreg v_interp_p2_f16_f32_inreg v_interp_p10_rtz_f16_f32_inreg "
        "v_interp_p2_rtz_f16_f32_inreg", 110, 120, "VINTERP", [halved] * 3, "HAS_E64", "HAS_CLAMP", "HAS_OPSEL",
        "NARROW")
    add("lds_param_load lds_direct_load", 110, 120, "LDSDIR", [m0])
    add(" ".join(f"buffer_load_lds_{kind}" for kind in "u8 i8 u16 i16 b32 format_x".split()), 110, 115, "MUBUF", [],
        "DUMPS_ONLY")
    add("buffer_store_lds_dword", 80, 90, "MUBUF", [], "DUMPS_ONLY")
    add("s_atc_probe", 80, 120, "SMEM", [Slot("DATA", 2, ["TAKES_SGPR"])], "DUMPS_ONLY")
    add("s_atc_probe_buffer", 80, 120, "SMEM", [Slot("DATA", 4, ["TAKES_SGPR"])], "DUMPS_ONLY")
    length = Slot("DATA", 1, ["TAKES_INLINE"])
    add("s_prefetch_data s_prefetch_inst s_prefetch_data_pc_rel s_prefetch_inst_pc_rel", 120, 120, "SMEM",
        [Slot("DATA", 2, ["TAKES_SGPR"]), length], "DUMPS_ONLY")
    add("s_buffer_prefetch_data", 120, 120, "SMEM", [Slot("DATA", 4, ["TAKES_SGPR"]), length], "DUMPS_ONLY")
    add("exp", 60, 120, "EXP", [vgpr] * 4)
    add("p_constaddr_addlo p_resumeaddr_addlo", 60, 120, "SOP2", [scalar, constant, constant], "DUMPS_ONLY")
    return table


def add_dual_issue(table: Table) -> None:
    """A half of a pair reads what its model does in a 32-bit encoding, with no modifiers."""
    kinds = ("TAKES_VGPR", "TAKES_SGPR", "TAKES_INLINE", "TAKES_LITERAL", "TAKES_SPECIAL")
    for name, model in names.DUAL.items():
        for gfx in (gfx for gfx in CHIPS if gfx >= 110):
            row = table[model][gfx]
            operands = [Slot(slot.role, slot.dwords, [flag for flag in slot.flags if flag in kinds])
                        for slot in row.operands]
            for slot in (slot for slot in operands[1:] if slot.role == "DATA"):
                slot.flags = ["TAKES_VGPR"]
            flags = ["HAS_E32"] + (["SECOND_ONLY"] if re.fullmatch(names.SECOND_ONLY, name) else [])
            table.setdefault(name, {})[gfx] = Row("VOPD", names.assembly_name(name, gfx), "", row.definitions,
                                                  operands, flags)


def mark_per_wave(table: Table, gfx: int, in_wave32: dict[str, names.Example]) -> None:
    """A matrix is spread over the lanes, so half as many lanes need twice the registers."""
    for name, rows in table.items():
        if gfx in rows and re.fullmatch(r"v_s?wmmac?_.*|global_load_tr_.*", name):
            operands = in_wave32[name][1]
            for slot, operand in zip(rows[gfx].definitions + rows[gfx].operands, operands + operands[:1]):
                slot.flags += ["PER_WAVE"] if width(operand) == 2 * slot.dwords else []


def probe_all(program: str) -> Table:
    assemblers = {chip: Assembler(program, chip) for chips in CHIPS.values() for chip in chips}
    swept = {gfx: assemblers[chips[-1]].sweep(gfx) if gfx >= 80 else {} for gfx, chips in CHIPS.items()}
    earlier = {name: example for gfx in (80, 103, 100, 90) for name, example in swept[gfx].items()}
    earlier.update((name, example) for name, example in swept[80].items() if name.startswith("v_"))
    table = by_hand()

    def probe(gfx: int, examples: dict[str, names.Example]) -> set[str]:
        printed = set()
        for chip in CHIPS[gfx]:
            assembler = assemblers[chip]
            wanted = [name for name in examples if gfx not in table.get(name, {}) and
                      not re.fullmatch(names.HIDDEN, name) and (chip == CHIPS[gfx][0] or name.startswith("v_dot"))]
            rows = assembler.settle(lambda: [Probe(assembler, gfx, name, examples[name]).run() for name in wanted])
            for name, row in zip(wanted, rows):
                if row.printed:
                    row.flags += ["DUMPS_ONLY"] if chip != CHIPS[gfx][0] else []
                    table.setdefault(name, {})[gfx] = row
                    printed.add(row.printed)
        return printed

    for gfx in CHIPS:
        own = {name: example for name, example in swept[gfx].items()
               if name in earlier and (name[:2] != "v_" or "wmma" in name)}
        printed = probe(gfx, {**earlier, **own, **names.unswept()})
        if gfx >= 110:
            # ACO keeps the first name of an opcode, which the assembler still takes after renaming it.
            added = {name: example for name, example in swept[gfx].items() if name not in printed}
            printed |= probe(gfx, added)
            earlier.update(added)
            mark_per_wave(table, gfx, Assembler(program, CHIPS[gfx][0], 32).sweep(gfx))
        known = printed | {name for name, rows in table.items() if gfx in rows} | {row[0] for row in names.LOOKALIKES}
        known |= {"v_fmac_f32", "v_xnor_b32"}  # later GFX9 chips have them, but ACO does not use them there
        missed = [name for name in swept[gfx] if name not in known and not re.fullmatch(names.HIDDEN, name)]
        if missed:
            sys.exit(f"{CHIPS[gfx][-1]} has opcodes that no probe assembled: {' '.join(missed)}")
    add_dual_issue(table)
    for alias, original in names.ALIASES.items():
        table[alias] = copy.deepcopy(table[original])
    for name, model, generations in names.LOOKALIKES:
        for gfx in generations:
            row = table.setdefault(name, {})[gfx] = copy.deepcopy(table[model][gfx])
            row.assembly = name
            row.flags = [flag for flag in row.flags if flag != "INTEGER"] + ["DUMPS_ONLY"]
            row.flags += {"v_swap_b16": ["NARROW"], "p_v_cvt_pk_u8_f32": ["NARROW", "HIGH_HALF"]}.get(name, [])
    return table


def flag_list(flags: list[str]) -> str:
    return " | ".join(f"SF_GPU_{flag}" for flag in flags) or "0"


def name_hash(name: str) -> int:
    """sf_hash() of core/base/util.h."""
    mask, value = (1 << 64) - 1, 0xcbf29ce484222325
    for byte in name.encode():
        value = (value ^ byte) * 0x100000001b3 & mask
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9 & mask
    value = (value ^ value >> 27) * 0x94d049bb133111eb & mask
    return value ^ value >> 31


def write(table: Table) -> None:
    slots: dict[str, int] = {}
    flag_sets: dict[str, int] = {}
    signatures: dict[str, int] = {}
    rows: list[str] = []
    buckets = [0] * BUCKETS

    def slot_list(listed: list[Slot]) -> str:
        texts = [f"{{SF_GPU_{slot.role}, {slot.dwords}, {flag_list(slot.flags)}}}" for slot in listed]
        return "{" + (", ".join(f"SLOT{slots.setdefault(text, len(slots))}" for text in texts) or "{0}") + "}"

    for name in sorted(table):
        bucket = name_hash(name) % BUCKETS
        while buckets[bucket]:
            bucket = (bucket + 1) % BUCKETS
        buckets[bucket] = len(rows) + 1
        variants: dict[tuple[str, str], int] = {}
        for bit, row in ((bit, table[name][gfx]) for bit, gfx in enumerate(CHIPS) if gfx in table[name]):
            signature = (f"{{{len(row.definitions)}, {len(row.operands)}, "
                         f"{slot_list(row.definitions)}, {slot_list(row.operands)}}}")
            facts = (f"SF_GPU_{row.form}, FLAGS{flag_sets.setdefault(flag_list(row.flags), len(flag_sets))}, "
                     f"&signatures[{signatures.setdefault(signature, len(signatures))}]")
            facts += f", {row.address_sizes:#x}" if row.address_sizes else ""
            key = ("NULL" if row.assembly == name else f'"{row.assembly}"', facts)
            variants[key] = variants.get(key, 0) | 1 << bit
        rows.extend(f'{{"{name}", {assembly}, {bits:#05x}, {facts}}}' for (assembly, facts), bits in variants.items())

    print("/* Generated by scripts/gpu_opcodes/generate.py; do not edit. */\n/* clang-format off */")
    print('#include "core/gpu/opcodes.h"\n')
    print("".join(f"#define SLOT{index} {text}\n" for text, index in slots.items()))
    print("".join(f"#define FLAGS{index} ({text})\n" for text, index in flag_sets.items()))
    for declaration, items in (("static const struct sf_gpu_signature signatures[]", list(signatures)),
                               ("const struct sf_gpu_opcode sf_gpu_hardware_opcodes[]", rows)):
        print(declaration + " = {\n" + "".join(f"    {item},\n" for item in items) + "};\n")
    print("const size_t sf_gpu_hardware_opcode_count = SF_COUNT(sf_gpu_hardware_opcodes);\n")
    print("const uint16_t sf_gpu_opcode_buckets[SF_GPU_OPCODE_BUCKETS] = {")
    print(textwrap.fill(", ".join(map(str, buckets)), 120, initial_indent="    ", subsequent_indent="    ") + "\n};")


if __name__ == "__main__":
    write(probe_all(sys.argv[1] if len(sys.argv) > 1 else "llvm-mc-22"))
