"""Writes the LLVM IR of a Numba kernel to the file that is named. It needs no GPU."""

import sys
from pathlib import Path
from typing import Any

from numba import cuda

# No public function gives the IR of a kernel without a GPU. This one is in numba-cuda 0.30.
from numba.cuda.compiler import _compile_pyfunc_with_fixup

SIGNATURE = "void(int32[::1], int32)"


def clamp(values: Any, limit: int) -> None:
    i = cuda.grid(1)
    if i < values.shape[0]:
        values[i] = min(values[i], limit)


def main(output: Path) -> None:
    library, _ = _compile_pyfunc_with_fixup(clamp, SIGNATURE, device=False, cc=(8, 0), abi="numba")
    kernel, *routines = library.llvm_strs
    output.write_text(kernel)
    # Some kernels call routines of Numba's own. Each is a module, for `--link`.
    for number, text in enumerate(routines, 1):
        output.with_suffix(f".{number}.ll").write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
