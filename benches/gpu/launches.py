"""Launches: the small ones of benches/kernels, which have answers, and large ones for timing."""

import json
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

KERNELS = Path(__file__).resolve().parent.parent / "kernels"

# A buffer, or the bytes of an argument that is passed by value.
Argument: TypeAlias = np.ndarray | bytes


@dataclass(frozen=True)
class Launch:
    grid: list[int]
    block: list[int]
    args: list[Argument]
    shared_bytes: int = 0
    rtol: float = 0
    # What each buffer holds afterwards, if that is known.
    answers: list[np.ndarray] = field(default_factory=list)

    def sizes(self) -> list[int]:
        return [*(self.grid + [1, 1])[:3], *(self.block + [1, 1])[:3], self.shared_bytes]


def array(values: Any, element: str) -> np.ndarray:
    """`element` is a type of a launch file, such as `u16`."""
    return np.array(values, f"<{element[0]}{int(element[1:]) // 8}")


def argument(entry: dict[str, Any]) -> Argument:
    if "buffer" in entry:
        return array(entry["data"] if "data" in entry else [0] * entry["len"], entry["buffer"])
    return array(entry["value"], entry["scalar"]).tobytes() if "scalar" in entry else bytes(entry["bytes"])


def small(kernel: str) -> Launch:
    file = json.loads((KERNELS / f"{kernel}.json").read_text())
    args = [argument(entry) for entry in file["args"]]
    answers = [
        array(file["expect"].get(entry["name"], before), entry["buffer"])
        for entry, before in zip(file["args"], args, strict=True)
        if "buffer" in entry
    ]
    return Launch(
        file["grid"], file["block"], args, file.get("shared_bytes", 0), file.get("rtol", 0), answers
    )


def large(kernel: str, side: int) -> Launch | None:
    """One on about `side` squared elements, if the kernel is timed. `side` is a multiple of 16."""
    random, n, half = np.random.default_rng(0), side * side, side // 2

    def noise(count: int, element: str, below: int = 256) -> np.ndarray:
        return array(
            random.random(count) if element[0] == "f" else random.integers(below, size=count), element
        )

    def zeros(count: int, element: str) -> np.ndarray:
        return array(np.zeros(count), element)

    def ints(*values: int) -> list[Argument]:
        return [struct.pack("<i", value) for value in values]

    tiles, rows = [side // 16] * 2, n // 16
    makers: dict[str, Callable[[], Launch]] = {
        "bitonic_sort": lambda: Launch([n // 128], [128], [noise(n, "i32", 1 << 30), *ints(n)]),
        "blelloch_scan": lambda: Launch(
            [n // 256], [128], [noise(n, "i32"), zeros(n, "i32"), zeros(n // 256, "i32"), *ints(n)], 4 * 264
        ),
        "heat_stencil": lambda: Launch(
            [side // 16, side // 16],
            [16, 2],
            [
                noise(n, "f64"),
                zeros(n, "f64"),
                noise(n // 8, "f64"),
                struct.pack("<3i4x2d", side, side // 8, 8, 0.01, 0.5),
            ],
            rtol=1e-12,
        ),
        "median_filter": lambda: Launch(tiles, [16, 16], [noise(n, "u8"), zeros(n, "u8"), *ints(side, side)]),
        "morton3d": lambda: Launch(
            [n // 256], [256], [noise(3 * n, "f32"), zeros(n, "u64"), zeros(n, "u16"), *ints(n)]
        ),
        "radix_histogram": lambda: Launch(
            [side // 4], [256], [noise(n, "f32"), zeros(1024, "u32"), struct.pack("<Q", n)]
        ),
        "rgb_to_ycbcr": lambda: Launch(
            [side // 4], [256], [noise(3 * n, "u8"), zeros(4 * n, "u8"), *ints(n), b"\xc8"]
        ),
        "sgemm_tiled": lambda: Launch(
            [(half + 15) // 16] * 2,
            [64],
            [
                *(noise(half * half, "f32") for _ in "ABC"),
                *ints(half, half, half),
                *[struct.pack("<f", 0.5)] * 2,
            ],
            rtol=1e-4,
        ),
        "sha256_short": lambda: Launch(
            [(rows + 127) // 128],
            [128],
            [noise(32 * rows, "u8"), *ints(32), zeros(32 * rows, "u8"), *ints(rows)],
        ),
        # The order of its atomic sums varies.
        "shuffle_dot": lambda: Launch(
            [n // 256],
            [256],
            [noise(n, "f32"), noise(n, "f32"), zeros(1, "f32"), zeros(1, "i32"), *ints(n)],
            rtol=1e-3,
        ),
        "spmv_csr": lambda: Launch(
            [rows // 16],
            [128],
            [
                *ints(rows),
                array(np.arange(0, n + 1, 16), "i32"),
                noise(n, "i32", rows),
                noise(n, "f32"),
                noise(rows, "f32"),
                zeros(rows, "f32"),
            ],
            rtol=1e-5,
        ),
        "transpose_tiled": lambda: Launch(
            tiles, [16, 4], [noise(n, "f32"), zeros(n, "f32"), *ints(side, side)]
        ),
    }
    return makers[kernel]() if kernel in makers else None
