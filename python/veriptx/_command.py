"""Calls the command. A process of its own keeps the solver's time and memory from the caller's."""

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .__main__ import PROGRAM
from ._errors import Error, InputError, NotProved, Refuted

#: The name of a file, or a string of several lines that holds the program itself.
Source = str | os.PathLike[str]
REPORT = "report.json"


@dataclass(frozen=True)
class Reply:
    status: int
    output: str
    messages: str
    report: dict[str, Any]

    def require_success(self) -> None:
        if self.status:
            raise (Refuted if self.status == 1 else NotProved)(self.messages)


def is_text(source: Source) -> bool:
    return isinstance(source, str) and "\n" in source


def flags(options: Mapping[str, Any]) -> Iterator[str]:
    """`fp_contract="fast"` is `--fp-contract=fast`, `True` is a bare flag, and a list repeats its option."""
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for item in value if isinstance(value, list | tuple) else [value]:
            if item is not None and item is not False:
                yield flag if item is True else f"{flag}={item}"


@contextlib.contextmanager
def files(sources: Iterable[Source]) -> Iterator[tuple[Path, list[str]]]:
    """A scratch folder, and a path for each source that cannot be taken for an option."""
    with tempfile.TemporaryDirectory(prefix="veriptx-") as folder:
        paths = []
        for number, source in enumerate(sources):
            if is_text(source):
                paths.append(os.path.join(folder, f"text{number}"))
                Path(paths[-1]).write_text(str(source), encoding="utf-8")
            else:
                paths.append(
                    os.path.join(".", source) if os.fspath(source).startswith("-") else os.fspath(source)
                )
        yield Path(folder), paths


def prepare(source: Source, kernel: str, clang_args: Iterable[str]) -> tuple[str, str]:
    """The symbol of a kernel that has this name in C++, and the IR that `veriptx run` would run."""
    launch = json.dumps({"kernel": kernel, "grid": 1, "block": 1})
    with files([source, launch + "\n"]) as (folder, paths):
        reply = execute(["run", paths[0], "--prepare", f"--launch={paths[1]}", "--", *clang_args], folder)
    symbol, _, module = reply.output.partition("\n")
    return symbol, module


def call(
    command: str, sources: list[Source], words: Iterable[str], libraries: Iterable[Source] = ()
) -> Reply:
    with files([*sources, *libraries]) as (folder, paths):
        paths[len(sources) :] = flags({"link": paths[len(sources) :]})
        return execute([command, *paths, f"--report={folder / REPORT}", *words], folder)


def execute(words: list[str], folder: Path) -> Reply:
    with subprocess.Popen(
        [PROGRAM, *words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            output, messages = process.communicate()
        finally:
            # After Ctrl-C it may still be running.
            process.terminate()
            process.wait()
    messages = messages.replace(f"{folder}{os.sep}", "").strip()
    if process.returncode == 2:
        raise InputError(messages.removeprefix("error: "))
    if process.returncode not in (0, 1, 3):
        raise Error(f"veriptx ended with status {process.returncode}\n{messages}")
    report = json.loads((folder / REPORT).read_bytes()) if (folder / REPORT).exists() else {}
    return Reply(process.returncode, output, messages, report)
