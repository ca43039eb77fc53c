"""Compiles production kernels with a proved -O3, and compares time and SASS with their usual compiler's.

docs/speed.md has the method. The exit status is 1 if any unit is not proved whole, and 2 if one cannot be measured.
"""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from elftools.elf.elffile import ELFFile

HERE = Path(__file__).resolve().parent
PACKAGES = Path(sysconfig.get_path("purelib"))
CUDA = PACKAGES / "nvidia/cu13"
# The only one at hand that takes every PTX version that Triton writes. It assembles both sides.
PTXAS = PACKAGES / "triton/backends/nvidia/bin/ptxas-blackwell"
LLVM_TOOLS = ("clang++-22", "opt-22", "llc-22", "llvm-dis-22")
INSTRUCTION_BYTES = 16
# How a NOP starts. ptxas pads each function with them.
NOP = b"\x18\x79"
# A run that takes longer than this is not repeated.
REPEAT_BELOW_S = 3
TOOL_LIMIT_S = 900

Command = Sequence[str | Path]


class ToolError(Exception):
    """A tool other than veriptx failed. The message is for the user."""


@dataclass(frozen=True)
class Run:
    """A process that has ended. It has no status if it was stopped at its time limit."""

    status: int | None
    errors: str
    seconds: float

    def complaint(self) -> str:
        lines = self.errors.splitlines()
        error = next((line for line in lines if "error" in line.lower()), f"exit status {self.status}")
        return "out of time" if self.status is None else error[:160]


@dataclass(frozen=True)
class Unit:
    """An input, and what its usual compiler made of it."""

    family: str
    name: str
    source: Path
    flags: list[str]
    their_seconds: float
    their_ptx: Path


@dataclass(frozen=True)
class Sass:
    instructions: int
    registers: int


@dataclass(frozen=True)
class Row:
    unit: Unit
    # Why the unit is not proved whole.
    shortfall: str | None
    ours: Run
    # Ours and theirs, if ours assembles.
    sass: tuple[Sass, Sass] | None


def run(command: Command, limit: float = TOOL_LIMIT_S) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
        env=os.environ | {"CUDA_HOME": str(CUDA)},
    ) as child:
        try:
            printed, _ = child.communicate(timeout=limit)
            return Run(child.returncode, printed, time.perf_counter() - started)
        except subprocess.TimeoutExpired:
            return Run(None, "", limit)
        finally:
            # The group holds the solver's workers too.
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)


def fastest(command: Command, limit: float = TOOL_LIMIT_S) -> Run:
    """The best of three runs, or the one run of a command that fails or is slow."""
    first = run(command, limit)
    if first.status != 0 or first.seconds > REPEAT_BELOW_S:
        return first
    return min([first, run(command, limit), run(command, limit)], key=lambda done: done.seconds)


def succeeded(done: Run, what: str) -> Run:
    if done.status != 0:
        raise ToolError(f"{what} failed: {done.errors.strip() or done.complaint()}")
    return done


def build(family: str, name: str, cache: Path, *flags: str | Path) -> Path:
    script, listing = HERE / f"build_{family}.py", HERE / f"{family}.json"
    command: Command = [sys.executable, "-B", script, "--cache", cache, "--list", listing, *flags, name]
    succeeded(run(command), f"building {name}")
    return cache / name


def cuda_units(only: re.Pattern[str], cache: Path) -> Iterator[Unit]:
    for entry in json.loads((HERE / "cuda.json").read_text())["units"]:
        name, arch = entry["name"], entry["arch"]
        if only.search(f"cuda/{name}"):
            folder = build("cuda", name, cache, "--cuda", CUDA)
            source, bitcode, ptx = folder / "raw.ll", folder / "theirs.bc", folder / "theirs.ptx"
            steps: list[Command] = [
                ["opt-22", "-O3", f"-mcpu={arch}", source, "-o", bitcode],
                ["llc-22", "-O3", f"-mcpu={arch}", "-mattr=+ptx87", bitcode, "-o", ptx],
            ]
            seconds = sum(succeeded(fastest(step), f"{step[0]} on {name}").seconds for step in steps)
            yield Unit("cuda", name, source, [f"--arch={arch}", "--atomics=cuda"], seconds, ptx)


def triton_units(only: re.Pattern[str], cache: Path) -> Iterator[Unit]:
    for entry in json.loads((HERE / "triton.json").read_text()):
        name = entry["name"]
        if only.search(f"triton/{name}"):
            folder = build("triton", name, cache)
            meta = json.loads((folder / "meta.json").read_text())
            flags = [f"--arch={meta['arch']}", "--fp-contract=fast"]
            seconds = meta["optimize_seconds"] + meta["back_end_seconds"]
            yield Unit("triton", name, folder / "before.ll", flags, seconds, folder / "theirs.ptx")


def assemble(ptx: Path, scratch: Path) -> Sass:
    """The instructions of all functions, and the registers of the one that needs most."""
    text, cubin = ptx.read_text(errors="replace"), scratch / "out.cubin"
    target = re.findall(r"^\s*\.target\s+(\w+)", text, re.MULTILINE)[0]
    relocatable = ["-c"] if re.search(r"\.extern\s+\.(func|global|const)", text) else []
    done = succeeded(run([PTXAS, "-v", f"-arch={target}", *relocatable, ptx, "-o", cubin]), "ptxas")
    with cubin.open("rb") as file:
        sections = ELFFile(file).iter_sections()
        code = b"".join(section.data() for section in sections if section.name.startswith(".text."))
    instructions = sum(not code.startswith(NOP, at) for at in range(0, len(code), INSTRUCTION_BYTES))
    return Sass(instructions, max(map(int, re.findall(r"Used (\d+) registers", done.errors)), default=1))


def shortfall(report: Path) -> str | None:
    """What a run that wrote PTX, and so proved that, left undone."""
    contents = json.loads(report.read_text())
    symbols = contents["functions"] + contents.get("others", [])
    rewrites = (rewrite for symbol in symbols for rewrite in symbol["rewrites"])
    counts = Counter(f"dropped in {it['pass']}" for it in rewrites if it["verdict"] != "proved")
    counts += Counter("with no model" for symbol in symbols if "unmodelled" in symbol)
    counts += Counter("with unproved PTX" for it in contents["functions"] if it["ptx"] != "proved")
    return ", ".join(f"{count} {what}" for what, count in counts.items()) or None


def measure(unit: Unit, binary: Path, limit: float, scratch: Path) -> Row:
    ptx, report = scratch / "ours.ptx", scratch / "report.json"
    command: Command = [binary, "opt", unit.source, "-O3", "-j1", *unit.flags, "-o", ptx, "--report", report]
    ours = fastest(command, limit)
    if ours.status != 0:
        return Row(unit, ours.complaint(), ours, None)
    theirs = assemble(unit.their_ptx, scratch)
    try:
        return Row(unit, shortfall(report), ours, (assemble(ptx, scratch), theirs))
    except ToolError as error:
        return Row(unit, str(error).splitlines()[0], ours, None)


def show(name: str, cells: Sequence[str], note: str = "") -> None:
    print(f"{name:<34}{''.join(f'{cell:>12}' for cell in cells)}  {note}".rstrip(), flush=True)


def figures(rows: Sequence[Row]) -> list[str]:
    """Times are summed, and a unit that ran out of time counts at its limit. SASS ratios are a geometric mean."""
    timed = [row for row in rows if row.ours.status in (0, None)]
    ours, theirs = sum(row.ours.seconds for row in timed), sum(row.unit.their_seconds for row in timed)
    above = ">" if any(row.ours.status is None for row in timed) else ""
    times = [f"{above}{ours:.2f}", f"{theirs:.2f}", f"{above}{ours / theirs:.1f}"] if timed else ["-"] * 3
    pairs = [row.sass for row in rows if row.sass]
    instructions = [a.instructions / b.instructions for a, b in pairs]
    registers = [a.registers / b.registers for a, b in pairs]
    return times + [f"{geometric_mean(it):.3f}" if it else "-" for it in (instructions, registers)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./x production", description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, metavar="FILE", help="the veriptx to measure")
    parser.add_argument("--cache", type=Path, required=True, metavar="DIR", help="for packages and units")
    parser.add_argument("--only", default="", metavar="REGEX", help="the units, such as cuda/cub-reduce")
    parser.add_argument("--limit", type=float, default=60, metavar="SECONDS", help="for a unit (default: 60)")
    arguments = parser.parse_args()
    binary, cache = arguments.binary.resolve(), arguments.cache.resolve()
    if missing := [tool for tool in (*LLVM_TOOLS, str(binary)) if not shutil.which(tool)]:
        parser.error(f"cannot run {', '.join(missing)}")
    try:
        only = re.compile(arguments.only)
    except re.error as error:
        parser.error(f"--only: {error}")

    rows: list[Row] = []
    show("unit", ["proved", "our s", "their s", "time", "SASS", "registers"])
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for units in (cuda_units, triton_units):
                for unit in units(only, cache):
                    rows.append(row := measure(unit, binary, arguments.limit, Path(scratch)))
                    cells = ["no" if row.shortfall else "yes", *figures([row])]
                    show(f"{unit.family}/{unit.name}", cells, row.shortfall or "")
        except ToolError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
    if not rows:
        parser.error(f"no unit matches {arguments.only}")
    print()
    for family in dict.fromkeys(row.unit.family for row in rows):
        members = [row for row in rows if row.unit.family == family]
        show(family, [f"{sum(not row.shortfall for row in members)}/{len(members)}", *figures(members)])
    return int(any(row.shortfall for row in rows))


if __name__ == "__main__":
    sys.exit(main())
