"""Builds the wheel. maturin packs one extension module, so this first builds the command into the package."""

import importlib.metadata
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist, get_requires_for_build_sdist, prepare_metadata_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_sdist", "prepare_metadata_for_build_wheel"]

COMMAND = Path(__file__).parent / "veriptx" / "bin" / "veriptx"


def build_command() -> None:
    if not shutil.which("cargo"):
        raise SystemExit("building veriptx needs Rust: install it with rustup")
    z3 = importlib.metadata.distribution("z3-solver")
    environment = os.environ | {
        "Z3_NO_PKG_CONFIG": "1",
        "Z3_SYS_Z3_VERSION": z3.version.rpartition(".")[0],
        "Z3_LIBRARY_PATH_OVERRIDE": str(z3.locate_file("z3/lib")),
    }
    cargo = [
        "cargo",
        "rustc",
        "--release",
        "--locked",
        "--bin=veriptx",
        "--message-format=json-render-diagnostics",
    ]
    # Once installed, the command finds Z3 in the package beside ours.
    flags = ["-Cstrip=symbols", "-Clink-arg=-Wl,-rpath,$ORIGIN/../../z3/lib"]
    built = subprocess.run([*cargo, "--", *flags], env=environment, stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, built.stdout.splitlines())
    COMMAND.parent.mkdir(exist_ok=True)
    COMMAND.unlink(missing_ok=True)
    shutil.copy(next(it["executable"] for it in messages if it.get("executable")), COMMAND)


def build_wheel(*arguments: Any, **keywords: Any) -> str:
    build_command()
    return str(maturin.build_wheel(*arguments, **keywords))
