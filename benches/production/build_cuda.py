"""Compiles production CUDA C++ from pinned PyPI packages to unoptimized LLVM IR.

    build_cuda.py --cache DIR --cuda DIR --list cuda.json [UNIT]...

Each unit becomes CACHE/UNIT/raw.ll, by the clang step of examples/cuda/build. A unit whose recipe has not changed is
kept. Nothing is installed or built: of an sdist, pip only asks the build back end for its metadata.

The list holds `stubs`, small headers that stand in for libraries only host code uses, and `units`. Each unit has a
`name`, a `package` (name==version), either `source` (a path in the package) or `driver` (lines of CUDA), `include`
(folders in the package), `flags` and `arch`. With `sdist` true the package is taken as an sdist and not as a wheel;
the sdist's top folder is not part of a path.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

NOT_SOURCE = {".a", ".gguf", ".jpg", ".png", ".py", ".so"}
TIME_LIMIT_S = 600


class BuildError(Exception):
    """A step failed. The message is for the user."""


@dataclass(frozen=True)
class Unit:
    """One translation unit."""

    name: str
    package: str
    arch: str
    include: list[str]
    flags: list[str]
    source: str | None = None
    driver: list[str] | None = None
    sdist: bool = False

    def __post_init__(self) -> None:
        if "==" not in self.package:
            raise BuildError(f"{self.name}: the package must be pinned as name==version")
        if (self.source is None) == (self.driver is None):
            raise BuildError(f"{self.name}: give either `source` or `driver`")


def run(command: list[str], cwd: Path | None = None) -> str:
    """Runs a command and returns its output, or raises its first error."""
    try:
        done = subprocess.run(
            command, cwd=cwd, capture_output=True, text=True, timeout=TIME_LIMIT_S, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BuildError(str(error)) from error
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if "error" in line.lower()]
        raise BuildError(errors[0] if errors else f"{command[0]} exited with {done.returncode}")
    return done.stdout


def wanted(path: PurePosixPath) -> bool:
    """Whether a member of an archive may be source, and stays inside the folder it is unpacked to."""
    return not path.is_absolute() and ".." not in path.parts and NOT_SOURCE.isdisjoint(path.suffixes)


def members(archive: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The wanted files of a wheel or an sdist."""
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            for entry in wheel.infolist():
                path = PurePosixPath(entry.filename)
                if not entry.is_dir() and wanted(path):
                    yield path, wheel.read(entry)
        return
    with tarfile.open(archive) as sdist:
        for member in sdist:
            path = PurePosixPath(*PurePosixPath(member.name).parts[1:])
            if member.isfile() and wanted(path) and (file := sdist.extractfile(member)):
                yield path, file.read()


def fetch(unit: Unit, cache: Path) -> Path:
    """Downloads and unpacks the unit's package, once. Returns its folder."""
    name, version = unit.package.split("==", 1)
    folder = cache / "_packages" / f"{name}-{version}"
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        download, tree = Path(scratch, "download"), Path(scratch, "tree")
        form = f"--no-binary={name}" if unit.sdist else "--only-binary=:all:"
        run(
            [
                sys.executable,
                "-m",
                "pip",
                "download",
                "--quiet",
                "--no-deps",
                form,
                f"--dest={download}",
                unit.package,
            ]
        )
        (archive,) = download.iterdir()
        for path, data in members(archive):
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_bytes(data)
        tree.rename(folder)
    return folder


def build(unit: Unit, stubs: dict[str, list[str]], cache: Path, cuda: Path, clang: str) -> str:
    """Writes the unit's raw.ll. Returns what was done."""
    package = fetch(unit, cache).relative_to(cache)
    folder = cache / unit.name
    # Paths are relative to the cache, so that `__FILE__` does not depend on where that is.
    command = [
        clang,
        f"--cuda-path={cuda}",
        f"--cuda-gpu-arch={unit.arch}",
        *("-Wno-unknown-cuda-version", "-O2", "--cuda-device-only", "-Xclang", "-disable-llvm-passes"),
        *(f"-I{package / path}" for path in unit.include),
        *(f"-I{unit.name}/stubs", "-isystem", str(cuda / "include" / "cccl")),
        *unit.flags,
        *("-S", "-emit-llvm", "-x", "cuda"),
        str(package / unit.source) if unit.source else f"{unit.name}/driver.cu",
        *("-o", f"{unit.name}/raw.ll"),
    ]
    recipe = json.dumps([run([clang, "--version"]), command, unit.driver, stubs], indent=1)
    stamp = folder / "recipe.json"
    if (folder / "raw.ll").is_file() and stamp.is_file() and stamp.read_text() == recipe:
        return "kept"
    shutil.rmtree(folder / "stubs", ignore_errors=True)
    stamp.unlink(missing_ok=True)
    (folder / "stubs").mkdir(parents=True)
    for name, lines in stubs.items():
        (folder / "stubs" / name).write_text("\n".join(lines) + "\n")
    if unit.driver:
        (folder / "driver.cu").write_text("\n".join(unit.driver) + "\n")
    run(command, cwd=cache)
    stamp.write_text(recipe)
    return "built"


def main() -> int:
    """Builds the units that were asked for. Exits with 1 if any failed."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cache", type=Path, required=True, metavar="DIR", help="for packages and output")
    parser.add_argument("--cuda", type=Path, required=True, metavar="DIR", help="a CUDA 13 toolkit")
    parser.add_argument("--list", type=Path, required=True, metavar="FILE", help="the list of units")
    parser.add_argument("--clang", default="clang++-22", help="the compiler (default: %(default)s)")
    parser.add_argument("units", nargs="*", metavar="UNIT", help="the units to build (default: all)")
    args = parser.parse_args()
    try:
        manifest = json.loads(args.list.read_text())
        units = {entry["name"]: Unit(**entry) for entry in manifest["units"]}
    except (OSError, ValueError, KeyError, TypeError, BuildError) as error:
        parser.error(f"{args.list}: {error}")
    if unknown := [name for name in args.units if name not in units]:
        parser.error(f"no such unit: {', '.join(unknown)}")

    failed = False
    for name in args.units or units:
        try:
            outcome = build(
                units[name], manifest.get("stubs", {}), args.cache.resolve(), args.cuda.resolve(), args.clang
            )
            print(f"{name}: {outcome}", flush=True)
        except BuildError as error:
            print(f"{name}: {error}", file=sys.stderr, flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
