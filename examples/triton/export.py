"""Writes the LLVM IR of a Triton kernel to the file that is named. It needs no GPU."""

import sys
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def scale(values: tl.tensor, factor: tl.tensor, count: tl.tensor, BLOCK: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < count
    tl.store(values + offsets, tl.load(values + offsets, mask=inside) * factor, mask=inside)


def main(output: Path) -> None:
    signature = {"values": "*fp32", "factor": "fp32", "count": "i32", "BLOCK": "constexpr"}
    source = triton.compiler.ASTSource(scale, signature, {"BLOCK": 128})
    compiled = triton.compile(source, target=GPUTarget("cuda", 80, 32), options={"num_warps": 4})
    output.write_text(compiled.asm["llir"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
