"""Finds out what the assembler takes for one opcode on one chip."""
import re
from dataclasses import dataclass, field

import names
from assembler import Assembler

DPP16, DPP8 = " quad_perm:[0,1,2,3]", " dpp8:[0,1,2,3,4,5,6,7]"


@dataclass
class Slot:
    role: str
    dwords: int
    flags: list[str] = field(default_factory=list)


@dataclass
class Row:
    form: str
    assembly: str
    printed: str = ""  # the assembler's own spelling, which GFX11 changed for many opcodes
    definitions: list[Slot] = field(default_factory=list)
    operands: list[Slot] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    address_sizes: int = 0


def width(operand: str) -> int:
    match = re.match(r"[sv]\[(\d+):(\d+)\]", operand)
    return int(match[2]) - int(match[1]) + 1 if match else 1


def is_register(operand: str) -> bool:
    return bool(re.match(r"[sv](\d|\[)", operand))


def register(bank: str, first: int, dwords: int) -> str:
    return f"{bank}{first}" if dwords == 1 else f"{bank}[{first}:{first + dwords - 1}]"


def special(dwords: int) -> str:
    return "exec_lo" if dwords == 1 else "exec"


class Probe:
    """Each method fills in the row, and leaves `printed` empty when the chip lacks the opcode."""

    def __init__(self, assembler: Assembler, gfx: int, name: str, example: names.Example) -> None:
        self.assembler, self.gfx, self.name, self.example = assembler, gfx, name, example[1]
        self.row = Row(example[0], names.assembly_name(name, gfx))
        self.spelled: list[str] = []

    def named(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.name))

    def line(self, suffix: str = "", tail: str = "", index: int = -1, operand: str = "") -> str:
        operands = [operand if i == index else text for i, text in enumerate(self.spelled)]
        return f"{self.row.assembly}{suffix} {', '.join(operands)}{tail}"

    def takes(self, suffix: str = "", tail: str = "", index: int = -1, operand: str = "") -> bool:
        return self.assembler.accepts(self.line(suffix, tail, index, operand))

    def exists(self, *tails: str) -> bool:
        printed = [self.assembler.mnemonic(self.line(tail=tail)) for tail in tails or [""]]
        self.row.printed = re.sub(r"_e(32|64)$", "", max(printed))
        return bool(self.row.printed)

    @staticmethod
    def note(flags: list[str], **facts: bool) -> None:
        flags.extend(fact for fact, holds in facts.items() if holds)

    def run(self) -> Row:
        form = self.row.form
        if self.row.assembly:
            method = "salu" if form.startswith("SOP") else "valu" if form.startswith("VOP") else form.lower()
            getattr(self, method)()
        self.note(self.row.flags, **{flag: self.named(pattern) for flag, pattern in names.NAME_FLAGS.items()})
        return self.row

    def implicit_operands(self) -> None:
        row = self.row
        if self.named(names.TIED):
            first = row.definitions[0]
            tied = Slot("TIED", first.dwords, [first.flags[0]] + (["OPTIONAL"] if self.named("s_(bit|cm).*") else []))
            row.operands.insert(0 if row.form == "SOPK" else len(row.operands), tied)
        if self.named(names.READS_M0):
            row.operands.append(Slot("M0", 1, ["TAKES_SGPR", "OPTIONAL"]))

    def salu(self) -> None:
        row = self.row
        waits_on_null = row.form == "SOPK" and self.named("s_waitcnt_.*") and self.gfx >= 110
        self.spelled = ["null", "1"] if waits_on_null else list(self.example)
        if self.named("s_fma[am]k_f32"):  # a source can be a literal only by sharing the constant's
            self.spelled = [operand if is_register(operand) else "0x1234" for operand in self.example]
        names_barrier = row.form == "SOP1" and self.named(names.NAMES_BARRIER)
        if names_barrier:
            self.spelled[-1] = "m0"
        if not self.exists():
            return
        for index, operand in enumerate(self.example if row.form != "SOPP" else []):
            if not is_register(operand):
                continue
            slot = Slot("NULL" if waits_on_null else "DATA", width(operand), ["TAKES_SGPR"])
            self.note(slot.flags, TAKES_SPECIAL=self.takes(index=index, operand=special(slot.dwords)),
                      TAKES_INLINE=self.takes(index=index, operand="1"),
                      TAKES_LITERAL=self.takes(index=index, operand="0x1234"),
                      HALF=self.takes(index=index, operand="0xfff0") and not self.takes(index=index, operand="0x12345"))
            (row.operands if index or self.named(names.NO_DEFINITION) else row.definitions).append(slot)
        if names_barrier:
            row.operands[0].flags = ["TAKES_SGPR", "TAKES_SPECIAL", "TAKES_INLINE", "ONLY_M0"]
            for slot in row.definitions:  # the assembler would take a constant for the result
                slot.flags = ["TAKES_SGPR", "TAKES_SPECIAL"]
        self.note(row.flags, HAS_IMMEDIATE=row.form != "SOP2" and not all(map(is_register, self.example)))
        if self.named("s_setreg_imm32_b32|s_fma[am]k_f32"):
            row.operands.append(Slot("CONSTANT", 1, ["TAKES_INLINE", "TAKES_LITERAL"]))
        if self.named("s_sendmsg_rtn_.*"):
            row.operands.append(Slot("MESSAGE", 1, ["TAKES_INLINE", "TAKES_LITERAL", "OPTIONAL"]))
        self.implicit_operands()
        if self.named(names.READS_SCC):
            row.operands.append(Slot("SCC", 1, ["TAKES_SGPR"]))
        if self.named(names.WRITES_SCC):
            row.definitions.append(Slot("SCC", 1, ["TAKES_SGPR"] + (["OPTIONAL"] if row.definitions else [])))
        if self.named(".*_(save|wr)exec_.*"):
            row.definitions.append(Slot("EXEC", row.definitions[0].dwords, ["TAKES_SGPR", "OPTIONAL"]))
            row.operands.append(Slot("EXEC", row.definitions[0].dwords, ["TAKES_SGPR", "OPTIONAL"]))
        if self.named("s_cbranch_(scc.|vccn?z|execn?z)"):
            role = re.sub(r"s_cbranch_(scc|vcc|exec).*", r"\1", self.name).upper()
            row.operands.append(Slot(role, 1 if role == "SCC" else 0, ["TAKES_SGPR", "OPTIONAL"]))

    def valu_slots(self) -> list[Slot]:
        """Lays out the operands that assembly spells, and returns their slots."""
        row, example = self.row, self.example
        if row.form == "VOPC":
            example = example[-2:] if self.gfx >= 100 and "cmpx" in self.name else ["vcc", *example[-2:]]
        slots = []
        for index, operand in enumerate(example):
            writes_mask = index == 1 and self.named(names.WRITES_MASK)
            reads_mask = index == len(example) - 1 and self.named(names.READS_MASK)
            if operand == "vcc" or writes_mask or reads_mask:
                slots.append(Slot("MASK", 0, ["TAKES_SGPR"]))
                self.spelled.append("vcc")
            elif not is_register(operand):
                slots.append(Slot("CONSTANT", 1, ["TAKES_INLINE", "TAKES_LITERAL"]))
                self.spelled.append("0x1234")
            else:
                scalar = (operand[0] == "s" or self.named("v_s_.*") or
                          (index > 1 and self.named(names.NAME_FLAGS["PERMUTE"])))
                slots.append(Slot("DATA", width(operand)))
                self.spelled.append(register("s", 8, 1) if scalar else register("v", 8 + 8 * index, width(operand)))
            defines = writes_mask or (index == 0 and not (row.form == "VOPC" and len(example) == 2))
            (row.definitions if defines else row.operands).append(slots[-1])
        row.operands.sort(key=lambda slot: slot.role == "CONSTANT")
        return slots

    def valu_kinds(self, index: int, slot: Slot, suffixes: list[str]) -> None:
        def takes(operand: str) -> bool:
            return any([self.takes(suffix, "", index, operand) for suffix in suffixes])

        if slot.role == "MASK":
            self.note(slot.flags, TAKES_SPECIAL=takes("exec"))
        if slot.role == "CONSTANT":
            self.note(slot.flags, HALF=not takes("0x12345"))
        if slot.role != "DATA":
            return
        literal = takes("0x1234")
        # The assembler takes a VGPR as the source of a v_s_ opcode, though its own listing calls that invalid.
        self.note(slot.flags, TAKES_VGPR=takes(register("v", 64, slot.dwords)) and not self.named("v_s_.*"),
                  TAKES_SGPR=takes(register("s", 8, slot.dwords)) or (slot.dwords == 1 and takes("m0")),
                  TAKES_INLINE=takes("1"), TAKES_LITERAL=literal,
                  HALF=takes("0xfff0") and not takes("0x12345"),
                  LOW_VGPRS=all([self.takes("_e32", "", index, "v64"), not self.takes("_e32", "", index, "v200")]))
        # Where the opcode itself fills the constant bus, that is the fault of a further scalar, not its position.
        if "TAKES_INLINE" in slot.flags and self.named(names.FILLS_BUS):
            slot.flags[:] = sorted({*slot.flags, "TAKES_SGPR", "TAKES_LITERAL", "TAKES_SPECIAL"})
        elif self.spelled[index][0] == "s" or "TAKES_SGPR" in slot.flags:
            self.note(slot.flags, TAKES_SPECIAL=takes(special(slot.dwords)) or takes("m0"))

    def valu_modifiers(self, slots: list[Slot]) -> None:
        row = self.row
        sources = [i for i, slot in enumerate(slots) if slot.role == "DATA" and any(slot is s for s in row.operands)]
        packed = row.form == "VOP3P" and not self.named(names.NAME_FLAGS["MIX"])
        long = "" if row.form == "VOP3P" else "_e64"

        def one_hot(key: str, position: int, count: int) -> str:
            return f" {key}:[{','.join('1' if i == position else '0' for i in range(count))}]"

        selectable = [slots[index] for index in sources] + (row.definitions[:1] if row.form != "VOP3P" else [])
        for position, slot in enumerate(selectable):
            self.note(slot.flags, TAKES_OPSEL=self.takes(long, one_hot("op_sel", position, len(selectable))))
        for position, index in enumerate(sources):
            operand = self.spelled[index]
            negated = (self.takes(long, one_hot("neg_lo", position, len(sources))) if packed
                       else self.takes(long, "", index, f"-{operand}"))
            absolute = (self.takes(long, one_hot("neg_hi", position, len(sources))) if packed
                        else self.takes(long, "", index, f"|{operand}|"))
            self.note(slots[index].flags, TAKES_NEG=negated, TAKES_ABS=absolute,
                      TAKES_DPP_SCALAR=self.takes("_e64_dpp", DPP16, index, "s8"),
                      TAKES_DPP_NEG=self.takes("_dpp", DPP16, index, f"-{operand}") and "HAS_E32" in row.flags,
                      TAKES_SDWA_NEG=self.takes("_sdwa", "", index, f"-{operand}"))
        short = "HAS_E32" in row.flags
        self.note(row.flags, HAS_SDWA=self.takes("_sdwa"), HAS_DPP16=self.takes("_dpp", DPP16) and short,
                  HAS_DPP8=self.takes("_dpp", DPP8) and short, HAS_E64_DPP=self.takes("_e64_dpp", DPP16),
                  HAS_CLAMP=self.takes(long, " clamp"), HAS_OMOD=self.takes(long, " mul:2"),
                  HAS_SDWA_OMOD=self.takes("_sdwa", " mul:2"),
                  HAS_OPSEL=any("TAKES_OPSEL" in slot.flags for slot in selectable))

    def valu(self) -> None:
        row = self.row
        slots = self.valu_slots()
        if self.named("v_writelane_b32"):
            self.spelled[2] = "m0"  # which leaves the constant bus free for the other source
        if not self.exists():
            return
        short, long = self.takes("_e32"), self.takes("_e64") or row.form == "VOP3P"
        if self.named("v_(read|write)lane_b32"):
            short, long = self.gfx < 80, self.gfx >= 80
        self.note(row.flags, HAS_E32=short, HAS_E64=long)
        if row.form in ("VOP2", "VOP3"):
            row.form = "VOP2" if short else "VOP3"
        for index, slot in enumerate(slots):
            self.valu_kinds(index, slot, [""])
        self.valu_modifiers(slots)
        if row.definitions and row.definitions[0].flags:
            self.implicit_operands()
        if self.named("v_cmps?x_.*"):
            row.definitions.append(Slot("EXEC", 0, ["TAKES_SGPR"] + (["OPTIONAL"] if row.definitions else [])))
        if self.named("v_div_fmas_.*"):
            row.operands.append(Slot("VCC", 0, ["TAKES_SGPR"]))
        if self.named("v_permlanex?16_.*|v_swmmac_.*|v_cvt_sr_.*"):
            row.operands.append(Slot("TIED", row.definitions[0].dwords, ["TAKES_VGPR", "OPTIONAL"]))
        if self.named("v_swap_b32"):
            row.definitions.append(Slot("DATA", 1, ["TAKES_VGPR", "OPTIONAL"]))
            row.operands.append(Slot("TIED", 1, ["TAKES_VGPR", "OPTIONAL"]))

    def data(self, dwords: int, bank: str) -> None:
        """The result and the stored data of a load, store or atomic."""
        atomic = self.named(names.NAME_FLAGS["ATOMIC"])
        if atomic or "_store" in self.name:
            self.row.operands.append(Slot("DATA", dwords, [bank]))
        if atomic:
            returned = dwords // 2 if self.named(names.NAME_FLAGS["COMPARE_SWAP"]) else dwords
            self.row.definitions.append(Slot("DATA", returned, [bank, "OPTIONAL"]))
        elif "_store" not in self.name:
            self.row.definitions.append(Slot("DATA", dwords, [bank]))

    def smem(self) -> None:
        registers = [operand for operand in self.example[:2] if is_register(operand)]
        if self.named("s_dcache_discard.*"):
            self.spelled = [registers[0], "0"]
            self.row.operands.append(Slot("DATA", 2, ["TAKES_SGPR"]))
        elif registers:
            self.spelled = [*registers, "0"][:3 if len(registers) == 2 else 1]
            self.row.operands.extend(Slot("DATA", width(base), ["TAKES_SGPR"]) for base in registers[1:])
            self.data(width(registers[0]), "TAKES_SGPR")
        self.note(self.row.flags, NO_ADDRESS=not self.row.operands)
        self.exists()

    def ds(self) -> None:
        row = self.row
        self.spelled = [operand.split()[0] for operand in self.example if is_register(operand)]
        self.exists("", " gds")
        for index, operand in enumerate(self.spelled):
            returns = index == 0 and self.named(r"ds_(.*rtn.*|read.*|.*(swizzle|permute).*|consume|append|ordered.*)")
            (row.definitions if returns else row.operands).append(Slot("DATA", width(operand), ["TAKES_VGPR"]))
        if self.named("ds_bvh_stack_rtn_b32"):
            row.definitions.append(Slot("DATA", 1, ["TAKES_VGPR", "OPTIONAL"]))
        elif self.named("ds_bvh_stack_push.*"):  # under these names, the updated stack address comes first
            row.definitions.insert(0, Slot("TIED", 1, ["TAKES_VGPR"]))
            row.operands[0].role = "TIED"
        self.note(row.flags, GDS_ONLY=not self.takes() or self.named("ds_(gws|ordered|.*gs_reg).*"),
                  LDS_ONLY=not self.takes(tail=" gds"), NO_ADDRESS=not self.takes(tail=" offset:4 gds") and
                  not self.takes(tail=" offset:4") and not self.named(names.NAME_FLAGS["TWO_OFFSETS"]))

    def mubuf(self) -> None:
        self.spelled = [self.example[0], "off", "s[8:11]", "s4"] if self.example else []
        self.exists("", " glc")
        if not self.example:
            self.row.flags.append("NO_ADDRESS")
            return
        dwords = width(self.example[0])
        self.data(dwords, "TAKES_VGPR")
        wider = register("v", 0, dwords + 1)
        self.note(self.row.flags, HAS_TFE=self.takes(tail=" tfe", index=0, operand=wider) and "_load" in self.name)

    def mtbuf(self) -> None:
        self.mubuf()

    def flat(self) -> None:
        self.row.form = self.name.split("_")[0].upper()
        self.spelled = [operand.split()[0] for operand in self.example]
        if not self.example:
            self.row.flags.append("NO_ADDRESS")
            self.exists()
            return
        returns = self.example[-1].endswith("glc")
        self.exists((" th:TH_ATOMIC_RETURN" if self.gfx >= 120 else " glc") if returns else "")
        no_address = "addtid" in self.name
        position = 0 if "_load" in self.name or no_address else 2 if returns else 1
        self.data(width(self.example[position]), "TAKES_VGPR")
        self.note(self.row.flags, NO_ADDRESS=no_address)

    def address_parts(self) -> int:
        """As enum sf_gpu_address_part."""
        words = set(self.name.split("_"))
        parts = ["resinfo" not in words, bool(words & {"l", "cl", "mip", "resinfo"}), bool(words & {"d", "cd"}),
                 "g16" in words]
        return len(words & {"o", "b", "c"}) | sum(present << bit for bit, present in enumerate(parts, 2))

    def image_address(self, dwords: int) -> str:
        """GFX12 spells the first registers one by one."""
        if self.gfx < 120:
            return register("v", 16, dwords)
        singles = min(dwords - 1, 3)
        return f"[{''.join(f'v{16 + i}, ' for i in range(singles))}{register('v', 16 + singles, dwords - singles)}]"

    def mimg(self) -> None:
        row = self.row
        if self.named(names.NAME_FLAGS["RAY"]):
            self.spelled = self.example
            self.exists()
            if width(self.example[0]) > 4:  # these also transform the ray's origin and direction in place
                row.definitions += [Slot("TIED", 3, ["TAKES_VGPR"])] * 2
            self.data(width(self.example[0]), "TAKES_VGPR")
            return
        self.note(row.flags, GATHER="msaa" in self.name and self.gfx >= 110)
        dwords = 4 if row.flags or self.named(names.NAME_FLAGS["GATHER"]) else 2 if "cmpswap" in self.name else 1
        dimension = "" if self.gfx < 100 else " dim:2D_MSAA" if "msaa" in self.name else " dim:1D"
        tail = f" dmask:{3 if dwords == 2 else 1}{dimension}"
        self.spelled = [register("v", 0, dwords), "", "s[8:15]"]
        self.spelled += ["s[16:19]"] if self.named(names.NAME_FLAGS["SAMPLER"]) else []
        sizes = [size for size in range(1, 17) if self.takes("", tail, 1, self.image_address(size))]
        self.data(dwords, "TAKES_VGPR")
        if sizes:
            self.spelled[1] = self.image_address(sizes[0])
            self.exists(tail)
            row.address_sizes = sum(1 << size for size in sizes) if self.gfx < 100 else self.address_parts()
            halved = register("v", 0, dwords if self.gfx < 90 else (dwords + 1) // 2)
            self.note(row.flags, HAS_D16=self.takes("", tail + " d16", 0, halved))
