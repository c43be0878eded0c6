#!/usr/bin/env python3
"""Print core/ir/nir/operation_table.c: what each of NIR's operations takes and gives.

Every Mesa driver holds these signatures as two arrays, even when stripped. Give a 64-bit little-endian library of each
release, oldest first. A print does not name its release, so a row allows what any of them allows.
"""
import argparse
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

RELA_SECTION, NOBITS_SECTION = 4, 8
ROW_SIZES = range(24, 400, 8)
ALU_MAX_SOURCES, INTRINSIC_MAX_SOURCES, KEPT_SOURCES = 16, 11, 4
BASES, BASE_MASK = {2: "I", 4: "U", 6: "B", 128: "F"}, 0x86
OWN, ANY, NONE = 0, -1, -2
COMPONENT_NAMES = {OWN: "OWN", ANY: "ANY", NONE: "NONE"}


class Library:
    def __init__(self, path: Path) -> None:
        self.data = path.read_bytes()
        start, count = struct.unpack_from("<Q12xH", self.data, 0x28)
        self.sections = [struct.unpack_from("<4xI8xQQQ", self.data, start + 64 * i) for i in range(count)]
        # A pointer into the library itself is a relocation with no symbol.
        self.pointers: dict[int, int] = {
            address: target
            for kind, _, offset, size in self.sections if kind == RELA_SECTION
            for address, info, target in struct.iter_unpack("<QQq", self.data[offset:offset + size]) if info >> 32 == 0}

    def read(self, address: int, size: int) -> bytes:
        for kind, base, offset, length in self.sections:
            if base and base <= address < base + length and kind != NOBITS_SECTION:
                start = address - base + offset
                return self.data[start:start + size]
        return b""

    def name_at(self, address: int) -> str:
        """Of the row there, which has no pointer but its first field; empty for anything else."""
        if address not in self.pointers or address + 8 in self.pointers or address + 16 in self.pointers:
            return ""
        found = re.match(rb"(\w+)\0", self.read(self.pointers[address], 80))
        return found[1].decode() if found else ""

    def table(self, member: str) -> Iterator[tuple[str, bytes]]:
        """The rows of the array that holds `member`. It is sorted by name, which tells it from its neighbours."""
        address = min(at for at in self.pointers if self.name_at(at) == member)
        size = next(size for size in ROW_SIZES if address + size in self.pointers)
        while "" < self.name_at(address - size) < self.name_at(address):
            address -= size
        previous = ""
        while (name := self.name_at(address)) > previous:
            yield name, self.read(address + 8, size - 8)
            previous, address = name, address + size


class Operand(NamedTuple):
    components: int
    type: int


class Intrinsic(NamedTuple):
    sources: tuple[int, ...]
    result: int
    bit_sizes: int
    sized_like: int


def read_alu(row: bytes) -> list[Operand]:
    """The result, then the sources."""
    return [Operand(row[1], row[2])] + [Operand(row[3 + i], row[3 + ALU_MAX_SOURCES + i]) for i in range(row[0])]


def read_intrinsic(row: bytes) -> Intrinsic:
    has_result, components, bit_sizes, sized_like = struct.unpack_from("<?BBb", row, 1 + INTRINSIC_MAX_SOURCES)
    sources = struct.unpack_from(f"{row[0]}b", row, 1)
    return Intrinsic(sources, components if has_result else NONE, bit_sizes, sized_like)


def merge_alu(old: list[Operand], new: list[Operand], name: str) -> list[Operand]:
    def is_unsized(operands: list[Operand]) -> bool:
        return any(not operand.type & ~BASE_MASK for operand in operands)

    def shapes(operands: list[Operand]) -> list[tuple[int, int]]:
        return [(operand.components, operand.type & ~BASE_MASK) for operand in operands]

    if shapes(old) == shapes(new) or is_unsized(new):
        return new
    if not is_unsized(old):
        raise SystemExit(f"no one row allows both forms of {name}")
    return old


def merge_components(old: int, new: int) -> int:
    if old == new:
        return new
    return OWN if {old, new} == {OWN, 1} else ANY


def merge_intrinsics(old: Intrinsic, new: Intrinsic) -> Intrinsic:
    return Intrinsic(tuple(map(merge_components, old.sources, new.sources)), merge_components(old.result, new.result),
                     old.bit_sizes | new.bit_sizes if old.bit_sizes and new.bit_sizes else 0,
                     new.sized_like if old.sized_like == new.sized_like else -1)


def type_name(operand: Operand) -> str:
    return BASES[operand.type & BASE_MASK] + str(operand.type & ~BASE_MASK or "")


def braces(items: list[str]) -> str:
    return "{" + ", ".join(items or ["0"]) + "}"


def alu_row(name: str, operands: list[Operand]) -> str:
    result, *sources = operands
    kept = sources[:KEPT_SOURCES]
    if any(source != kept[-1] for source in sources[KEPT_SOURCES:]):
        raise SystemExit(f"the sources of {name} past the fourth differ from it")
    fields = [f'"{name}"', type_name(result), str(result.components), "0", str(len(sources)),
              braces([type_name(source) for source in kept])]
    if any(source.components for source in kept):
        fields.append(braces([str(source.components) for source in kept]))
    return braces(fields)


def intrinsic_row(name: str, intrinsic: Intrinsic) -> str:
    def components(count: int) -> str:
        return COMPONENT_NAMES.get(count, str(count))

    sizes = " | ".join(str(size) for size in (1, 8, 16, 32, 64) if intrinsic.bit_sizes & size) or "0"
    return braces([f'"{name}"', components(intrinsic.result), sizes, str(intrinsic.sized_like),
                   str(len(intrinsic.sources)), braces([components(count) for count in intrinsic.sources])])


def print_table(declaration: str, name: str, rows: list[str]) -> None:
    print(f"\nconst struct {declaration} sf_nir_{name}s[] = {{")
    print("".join(f"    {row},\n" for row in rows) + "};")
    print(f"const size_t sf_nir_{name}_count = SF_COUNT(sf_nir_{name}s);")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", type=Path, nargs="+", metavar="LIBRARY")
    alu: dict[tuple[str, int], list[Operand]] = {}
    intrinsics: dict[tuple[str, int, bool], Intrinsic] = {}
    for library in map(Library, parser.parse_args().libraries):
        for name, row in library.table("fdot3"):
            operands = read_alu(row)
            alu[name, len(operands)] = merge_alu(alu.get((name, len(operands)), operands), operands, name)
        for name, row in library.table("store_deref"):
            intrinsic = read_intrinsic(row)
            key = name, len(intrinsic.sources), intrinsic.result == NONE
            intrinsics[key] = merge_intrinsics(intrinsics.get(key, intrinsic), intrinsic)

    print("/* Generated by scripts/nir_operations.py; do not edit. The signatures are Mesa's (MIT licence). */")
    print('/* clang-format off */\n#include "core/ir/nir/operations.h"\n')
    print("enum { OWN = SF_NIR_OWN, ANY = SF_NIR_ANY, NONE = SF_NIR_NONE };")
    for letter, base in (("I", "INT"), ("U", "UINT"), ("B", "BOOL"), ("F", "FLOAT")):
        sized = ", ".join(f"{letter}{size} = {letter} | {size}" for size in (8, 16, 32, 64))
        print(f"enum {{ {letter} = SF_IR_{base}, {letter}1 = {letter} | SF_IR_ONE_BIT, {sized} }};")
    print_table("sf_ir_op_info", "alu_op", [alu_row(key[0], alu[key]) for key in sorted(alu)])
    print_table("sf_nir_intrinsic", "intrinsic", [intrinsic_row(key[0], intrinsics[key]) for key in sorted(intrinsics)])


if __name__ == "__main__":
    main()
