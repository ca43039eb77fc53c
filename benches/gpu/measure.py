"""Runs the PTX that `build` has left in a folder: each launch against its answer, and then the large ones for time.

docs/speed.md has the method. The exit status is 1 if our PTX gives a wrong result, and 2 if the run cannot go on.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import launches
import numpy as np
from driver import DriverError, Gpu
from launches import Launch

COMPILERS = OURS, LLC, NVCC = "veriptx", "llc", "nvcc"


@contextmanager
def blaming(ptx: Path) -> Iterator[None]:
    try:
        yield
    except DriverError as error:
        raise DriverError(f"{ptx.name}: {error}") from error


def execute(gpu: Gpu, ptx: Path, launch: Launch, repeats: int = 0) -> tuple[list[np.ndarray], list[float]]:
    """The buffers after one run, and the times of as many more, each from the same inputs."""
    with ExitStack() as stack:
        stack.enter_context(blaming(ptx))
        kernel = stack.enter_context(gpu.kernel(ptx.read_bytes(), ptx.name.split(".")[0]))
        buffers, args = [], []
        for arg in launch.args:
            if isinstance(arg, np.ndarray):
                buffers.append((address := stack.enter_context(gpu.memory(arg.nbytes)), arg))
                args.append(bytes(address))
            else:
                args.append(arg)

        def once() -> float:
            for address, data in buffers:
                gpu.write(address, data.tobytes())
            return gpu.launch(kernel, launch.sizes(), args)

        once()
        results = [np.frombuffer(gpu.read(address, data.nbytes), data.dtype) for address, data in buffers]
        return results, [once() for _ in range(repeats)]


def agree(got: Sequence[np.ndarray], wanted: Sequence[np.ndarray], rtol: float) -> bool:
    """By the rule of launch files."""

    def is_close(a: np.ndarray, b: np.ndarray) -> bool:
        if a.dtype.kind != "f":
            return np.array_equal(a, b)
        limit = rtol * np.maximum(1, np.abs(np.nan_to_num(b, posinf=0, neginf=0)))
        return bool(np.isclose(a, b, rtol=0, atol=limit, equal_nan=True).all())

    return all(is_close(a, b) for a, b in zip(got, wanted, strict=True))


def show(name: str, cells: Sequence[str], note: str = "") -> None:
    print(f"{name:<20}{''.join(f'{cell:>12}' for cell in cells)}  {note}".rstrip(), flush=True)


def check(gpu: Gpu, folder: Path, kernels: Sequence[str]) -> bool:
    """Whether our PTX gives every answer. The other compilers' tell a wrong answer from wrong PTX."""
    is_right = True
    show("answer", COMPILERS)
    for kernel in kernels:
        launch = launches.small(kernel)
        results = {it: execute(gpu, folder / f"{kernel}.{it}.ptx", launch)[0] for it in COMPILERS}
        verdicts = {it: agree(got, launch.answers, launch.rtol) for it, got in results.items()}
        show(kernel, ["right" if it else "WRONG" for it in verdicts.values()])
        is_right &= verdicts[OURS]
    return is_right


def time(gpu: Gpu, folder: Path, kernels: Sequence[str], side: int, repeats: int) -> bool:
    """Whether our PTX gives what llc's does on every large launch."""
    is_right, rows = True, []
    print()
    show("milliseconds", [*COMPILERS, f"over {LLC}", f"over {NVCC}"])
    for kernel in kernels:
        if not (launch := launches.large(kernel, side)):
            continue
        runs = {it: execute(gpu, folder / f"{kernel}.{it}.ptx", launch, repeats) for it in COMPILERS}
        times = [median(it) for _, it in runs.values()]
        rows.append([times[0] / it for it in times[1:]])
        is_alike = agree(runs[OURS][0], runs[LLC][0], launch.rtol)
        show(kernel, [f"{it:.3f}" for it in times + rows[-1]], "" if is_alike else f"DIFFERS from {LLC}")
        is_right &= is_alike
    show(
        "geometric mean",
        [""] * len(COMPILERS) + [f"{geometric_mean(it):.3f}" for it in zip(*rows, strict=True)],
    )
    return is_right


def main(argv: Sequence[str], library: Any = None) -> int:
    parser = argparse.ArgumentParser(prog="./x gpu", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--side", type=int, default=4096, help="of the square of elements (default: 4096)")
    parser.add_argument("--repeats", type=int, default=11, help="the timed runs of each (default: 11)")
    options = parser.parse_args(argv)
    kernels = sorted(it.name.split(".")[0] for it in options.folder.glob(f"*.{OURS}.ptx"))
    if not kernels:
        parser.error(f"{options.folder} holds no PTX of ours")
    if options.side not in range(16, 8193, 16) or options.repeats < 1:
        parser.error("--side is a multiple of 16 up to 8192, and --repeats is at least 1")
    try:
        gpu = Gpu(library)
        print(f"{gpu.name()}, {gpu.arch()}\n")
        is_right = check(gpu, options.folder, kernels)
        return int(not (time(gpu, options.folder, kernels, options.side, options.repeats) and is_right))
    except (DriverError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
