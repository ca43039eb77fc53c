"""`compile`, `check` and `audit`. A keyword that one does not name is an option of its command."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ._command import Reply, Source, call, flags

Verdict = Literal["proved", "bounded", "unknown", "refuted"]


@dataclass(frozen=True, repr=False)
class Compiled:
    """Code that is proved to do what its source does. `str` gives its text."""

    text: str
    #: As `--report` writes it.
    report: dict[str, Any]
    #: The warnings, and what options such as `remarks` ask for.
    messages: str

    @property
    def functions(self) -> list[str]:
        return [function["name"] for function in self.report["functions"]]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        rewrites = [it for function in self.report["functions"] for it in function["rewrites"]]
        proved = sum(it["verdict"] == "proved" for it in rewrites)
        return f"<Compiled {', '.join(self.functions)}: {proved} of {len(rewrites)} rewrites proved>"


@dataclass(frozen=True)
class Item:
    """The verdict on a function, or on the step that a pass took."""

    name: str
    verdict: Verdict
    reason: str | None
    #: All that the report has on it, such as a counterexample.
    details: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, repr=False)
class Report:
    """True if everything is proved. `str` gives what the command prints."""

    verdict: Literal["proved", "unknown", "refuted"]
    items: list[Item]
    #: As `--report` writes it.
    report: dict[str, Any]
    text: str

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        proved = sum(item.verdict == "proved" for item in self.items)
        return f"<Report {self.verdict}: {proved} of {len(self.items)} proved>"


def _report(reply: Reply, items: str, name: str) -> Report:
    listed = [Item(it[name], it["verdict"], it.get("reason"), it) for it in reply.report.get(items, [])]
    text = "\n".join(part for part in (reply.output.strip(), reply.messages) if part)
    return Report(
        "proved" if reply.status == 0 else "refuted" if reply.status == 1 else "unknown",
        listed,
        reply.report,
        text,
    )


def compile(
    source: Source,
    *more: Source,
    level: int | str | None = None,
    arch: str | None = None,
    emit: Literal["ptx", "ll"] = "ptx",
    link: Sequence[Source] = (),
    clang_args: Sequence[str] = (),
    **options: Any,
) -> Compiled:
    """Optimizes a program, at level 3 unless `level` or `passes` says otherwise, and proves the result.

    Raises `NotProved` rather than give code that is not.
    """
    words = [] if level is None and "passes" in options else [f"-O{3 if level is None else level}"]
    words += flags({"quiet": True, "emit": emit, "arch": arch, **options})
    words += ["--", *clang_args]
    reply = call("opt", [source, *more], words, [link] if isinstance(link, str | os.PathLike) else link)
    reply.require_success()
    return Compiled(reply.output, reply.report, reply.messages)


def check(
    source: Source, target: Source | None = None, *, clang_args: Sequence[str] = (), **options: Any
) -> Report:
    """Whether `target`, which is IR or PTX, does only what `source` may. Alone, `source` defines @src and @tgt."""
    sources = [source] if target is None else [source, target]
    return _report(call("check", sources, [*flags(options), "--", *clang_args]), "functions", "name")


def audit(
    kernel: Source, *, level: int | str | None = None, clang_args: Sequence[str] = (), **options: Any
) -> Report:
    """Checks each step that LLVM's `opt` and `llc` take on a kernel."""
    words = [] if level is None else [f"-O{level}"]
    return _report(call("audit", [kernel], [*words, *flags(options), "--", *clang_args]), "steps", "pass")
