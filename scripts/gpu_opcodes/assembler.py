"""LLVM's assembler and disassembler, asked in batches."""
import re
import struct
import subprocess
from typing import Callable, Iterator, TypeVar

Result = TypeVar("Result")
Encoding = tuple[str, int, int] | tuple[str, int, int, int]  # a format and its dwords

# The first chip of each generation, then those that add opcodes.
CHIPS = {60: ["gfx600"], 70: ["gfx700"], 80: ["gfx803"], 90: ["gfx900", "gfx906"], 100: ["gfx1010", "gfx1012"],
         103: ["gfx1030"], 110: ["gfx1100"], 115: ["gfx1150"], 120: ["gfx1200"]}


class Assembler:
    def __init__(self, program: str, chip: str, wave: int = 64) -> None:
        self.command = [program, "-triple=amdgcn", f"-mcpu={chip}", f"-mattr=+wavefrontsize{wave}"]
        self.answers: dict[str, str] = {}
        self.questions: set[str] = set()

    def run(self, lines: list[str], *flags: str) -> tuple[list[str], str]:
        done = subprocess.run([*self.command, *flags], input="\n".join(lines), text=True, capture_output=True)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"{self.command[0]} failed:\n{done.stderr[-2000:]}")
        return [line.strip() for line in done.stdout.splitlines() if re.match(r"\s*[a-z]", line)], done.stderr

    def mnemonic(self, line: str) -> str:
        """The name that the assembler prints for a line; empty if it refuses the line. Use within settle()."""
        if line not in self.answers:
            self.questions.add(line)
        return self.answers.get(line, "")

    def accepts(self, line: str) -> bool:
        return bool(self.mnemonic(line))

    def settle(self, work: Callable[[], Result]) -> Result:
        """Repeats the work until every line that it asks about has been answered."""
        while True:
            result = work()
            if not self.questions:
                return result
            lines = sorted(self.questions)
            self.questions.clear()
            output, errors = self.run(lines)
            refused = {int(number) - 1 for number in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.M)}
            accepted = [line for index, line in enumerate(lines) if index not in refused]
            self.answers.update((line, "") for line in lines)
            self.answers.update((line, printed.split()[0]) for line, printed in zip(accepted, output, strict=True))

    def sweep(self, gfx: int) -> dict[str, tuple[str, list[str]]]:
        """Every mnemonic that the disassembler knows, with its format and the operands of one example."""
        words: dict[str, list[str]] = {}
        for form, *dwords in encodings(gfx):
            packed = struct.pack(f"<{len(dwords)}I", *dwords)
            words.setdefault(form, []).append(str([hex(byte) for byte in packed]))
        found: dict[str, tuple[str, list[str]]] = {}
        for form, lines in words.items():
            for line in self.run([line.replace("'", "") for line in lines], "-disassemble")[0]:
                name, _, operands = re.sub(r"/\*.*?\*/", "", line).partition(" ")
                found.setdefault(re.sub(r"_e(32|64)$", "", name), (form, operands.split(", ") if operands else []))
        return found


def encodings(gfx: int) -> Iterator[Encoding]:
    """Each opcode number of each format, with enough choices of the other fields that one of them decodes."""
    rdna = gfx >= 100
    nop = 0xbf800000
    vgprs = [272 | 280 << 9 | 288 << 18, 272 | 280 << 9]
    for op in range(128):
        yield "SOPP", nop | op << 16, nop
        yield "SOPC", 0xbf000000 | op << 16 | 8 << 8 | 16, nop
        yield "SOP2", 0x80000000 | min(op, 95) << 23 | 8 << 16 | 16 << 8 | 24, nop
        yield "SOPK", 0xb0000000 | min(op, 28) << 23 | 8 << 16 | 1, nop
        yield "VOP2", min(op, 61) << 25 | 8 << 17 | 16 << 9 | 280, nop
        for registers in (8 << 17 | 280, 0):
            yield "VOP1", 0x7e000000 | op << 9 | registers, nop
        for sources in vgprs:
            yield "VOP3P", (0xcc000000 if rdna else 0xd3800000) | op << 16 | 1 << 14 | 8, sources | 3 << 27
    for op in range(256):
        yield "VOPC", 0x7c000000 | op << 17 | 16 << 9 | 280, nop
        for registers in (8 << 16 | 16, 16, 8 << 16, 0):
            yield "SOP1", 0xbe800000 | op << 8 | registers, nop
        for gds in (0, 1):
            yield "DS", 0xd8000000 | (op << 1 | gds) << (17 if rdna else 16), 0
    for op in range(256, 1024):
        for sources in (*vgprs, 272):
            yield "VOP3", (0xd4000000 if rdna else 0xd0000000) | op << 16 | 8, sources
    yield from gfx12_memory_encodings() if gfx >= 120 else memory_encodings(gfx)


def memory_encodings(gfx: int) -> Iterator[tuple[str, int, int]]:
    rdna, gfx11 = gfx >= 100, gfx >= 110
    for op in range(128):
        for segment, glc, base in ((s, g, b) for s in range(3) for g in (0, 1) for b in (0, 0x7f, 0x7d, 0x7c)):
            fields = segment << 16 | glc << 14 if gfx11 else segment << 14 | glc << 16
            yield "FLAT", 0xdc000000 | op << 18 | fields, base << 16
    for op in range(256):
        yield "MUBUF", 0xe0000000 | (op if rdna else op & 127) << 18, 0
        for data, base in ((16, 4), (16, 0), (0, 4), (0, 0)):
            yield "SMEM", (0xf4000000 if rdna else 0xc0000000 | (base > 0) << 17) | op << 18 | data << 6 | base, 0
        for dmask, ray in ((1, 0), (3, 0), (15, 1)):
            fields = op << 18 | ray << 7 if gfx11 else (op & 127) << 18 | op >> 7 | ray << 12
            yield "MIMG", 0xf0000000 | dmask << 8 | ray << 15 | fields, 0
    for op in range(16):
        split = rdna and not gfx11
        yield "MTBUF", 0xe8000000 | ((op & 7) << 16 if split else op << 15), (op >> 3) << 21 if split else 0


def gfx12_memory_encodings() -> Iterator[Encoding]:
    """GFX12 encodes all of memory anew, and vector memory in three dwords."""
    for op in range(256):
        for data, base in ((16, 4), (16, 0), (0, 0)):
            yield "SMEM", 0xf4000000 | op << 13 | data << 6 | base, 0
        yield "MTBUF" if op >= 128 else "MUBUF", 0xc4000000 | op << 14, 0, 0
        for segment, base in ((s, b) for s in range(3) for b in (0x7c, 0)):
            yield "FLAT", 0xec000000 | segment << 24 | op << 14 | base, 0, 0
        for dmask, ray in ((1, 0), (3, 0), (15, 1)):
            yield "MIMG", 0xd0000000 | op << 14 | dmask << 22 | ray << 4, 0, 0
            yield "MIMG", 0xe4000000 | op << 14 | dmask << 22, 0, 0
