"""Times one Numba kernel in Numba's own simulator, and in `veriptx.numba.run` with its race check."""

import argparse
import os
import subprocess
import sys
import time
from typing import Any

import numpy
from numba import cuda, float32

TILE = 16


@cuda.jit
def matmul(a: Any, b: Any, c: Any) -> None:
    left = cuda.shared.array((TILE, TILE), float32)
    right = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, a.shape[1], TILE):
        left[y, x], right[y, x] = a[row, start + x], b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += left[y, k] * right[k, x]
        cuda.syncthreads()
    c[row, column] = total


def measure(side: int, is_simulated: bool) -> None:
    a, b, c = numpy.random.default_rng(0).random((3, side, side), numpy.float32)
    grid, block = (side // TILE,) * 2, (TILE, TILE)
    # The first run of ours compiles the kernel.
    for label in ["Numba's simulator"] if is_simulated else ["veriptx, first run", "veriptx, again"]:
        start = time.perf_counter()
        if is_simulated:
            matmul[grid, block](a, b, c)
        else:
            import veriptx.numba

            veriptx.numba.run(matmul, grid, block, a, b, c)
        print(f"{label}: {time.perf_counter() - start:.3f} s", flush=True)
        numpy.testing.assert_allclose(c, a @ b, rtol=1e-4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=128, help=f"of the matrices, a multiple of {TILE}")
    is_simulated = os.environ.get("NUMBA_ENABLE_CUDASIM") == "1"
    measure(parser.parse_args().side, is_simulated)
    if not is_simulated:
        # Numba chooses its simulator as it is imported.
        subprocess.run(
            [sys.executable, *sys.argv], env=os.environ | {"NUMBA_ENABLE_CUDASIM": "1"}, check=True
        )


if __name__ == "__main__":
    main()
