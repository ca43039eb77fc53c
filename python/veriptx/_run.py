"""Runs a kernel on the CPU."""

import functools
import numbers
import operator
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from ._command import Source, is_text, prepare
from ._errors import InputError, KernelFault, KernelWarning
from ._findings import Finding, finding
from ._native import Program
from ._prove import Compiled, compile

Sizes = int | Sequence[int]
#: It is there to end a kernel that would never end.
MAX_STEPS = 10_000_000_000


class Settings(TypedDict):
    seed: int
    check_races: bool
    max_steps: int
    jobs: int | None


@dataclass(frozen=True)
class Outcome:
    #: The instructions that all threads ran.
    steps: int
    warnings: list[Finding]
    #: What the kernel printed.
    printed: str


@functools.lru_cache(maxsize=32)
def read(text: str | bytes) -> Program:
    try:
        return Program(text.encode() if isinstance(text, str) else text)
    except ValueError as error:
        raise InputError(error) from None


def linked(
    *sources: Source, libraries: Sequence[Source] = (), arch: str | None = None, passes: str = ""
) -> Program:
    """The program as `passes` leave it, with all that it calls."""
    # IR stays as it is unless there is something to link, if only an empty module.
    program = read(compile(*sources, emit="ll", passes=passes, link=libraries or ["\n"], arch=arch).text)
    # Only PTX gets libdevice unasked.
    return (
        read(compile(*sources, level=0, link=libraries, arch=arch).text) if program.needs_linking else program
    )


def load(source: Source) -> Program:
    if not is_text(source) and Path(source).suffix == ".bc":
        return linked(source)
    try:
        program = read(str(source) if is_text(source) else Path(source).read_bytes())
    except OSError as error:
        raise InputError(error) from None
    return linked(source) if program.needs_linking else program


def sizes(given: Sizes, what: str) -> list[int]:
    all_of_them = [operator.index(it) for it in (given if isinstance(given, Iterable) else [given])]
    if not 1 <= len(all_of_them) <= 3 or not all(0 <= it < 1 << 32 for it in all_of_them):
        raise InputError(f"{what} must be one to three sizes, not {given}")
    return (all_of_them + [1, 1])[:3]


def plain(value: Any) -> Any:
    """NumPy's scalars as Python's, and a record as its bytes."""
    if isinstance(value, numbers.Integral):
        return int(value)
    if getattr(value, "shape", None) == () and not hasattr(value, "__dlpack__"):
        return value.tobytes() if value.dtype.names or value.dtype.kind == "c" else value.item()
    return value


def launch(
    program: Program,
    kernel: str,
    arguments: Iterable[tuple[str | None, Any]],
    settings: Settings,
    grid: Sizes,
    block: Sizes,
    shared_bytes: int,
    cluster: Sizes | None = None,
) -> Outcome:
    shape = {
        "grid": sizes(grid, "the grid"),
        "block": sizes(block, "the block"),
        "shared_bytes": shared_bytes,
    }
    shape["cluster"] = None if cluster is None else sizes(cluster, "the cluster")
    try:
        fault, found, printed, steps = program.run(
            kernel, [(name, plain(it)) for name, it in arguments], settings | shape
        )
    except ValueError as error:
        raise InputError(error) from None
    outcome = Outcome(steps, [finding(it) for it in found], printed)
    for warning in outcome.warnings:
        warnings.warn(str(warning), KernelWarning, stacklevel=3)
    if fault and fault["problem"] == "Unsupported":
        raise InputError(str(finding(fault)))
    if fault:
        raise KernelFault(finding(fault), printed)
    return outcome


def run(
    program: Source | Compiled,
    grid: Sizes,
    block: Sizes,
    *arguments: Any,
    kernel: str | None = None,
    shared_bytes: int = 0,
    cluster: Sizes | None = None,
    seed: int = 0,
    check_races: bool = True,
    max_steps: int = MAX_STEPS,
    jobs: int | None = None,
    clang_args: Sequence[str] = (),
) -> Outcome:
    """Runs a kernel of some CUDA C++, IR or PTX, and changes the arrays among `arguments` in place.

    `kernel` may be left out if IR or PTX has only one. Raises `KernelFault` at the first fault, and then changes nothing.
    """
    source = program.text if isinstance(program, Compiled) else program
    is_cuda = not is_text(source) and Path(source).suffix in (".cu", ".cuh")
    if is_cuda and kernel is None:
        raise InputError("say which `kernel` to run")
    if is_cuda and kernel:
        kernel, source = prepare(source, kernel, clang_args)
    ready = load(source)
    if kernel is None and len(ready.kernels) != 1:
        raise InputError(f"say which `kernel` to run: the program has {', '.join(ready.kernels) or 'none'}")
    if kernel and kernel not in ready.kernels:
        kernel = prepare(source, kernel, ())[0]
    settings = Settings(seed=seed, check_races=check_races, max_steps=max_steps, jobs=jobs)
    unnamed = [(None, it) for it in arguments]
    return launch(ready, kernel or ready.kernels[0], unnamed, settings, grid, block, shared_bytes, cluster)
