"""What the executor has to say about a kernel."""

import linecache
import re
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Location:
    """An instruction, and the thread that ran it."""

    block: tuple[int, int, int]
    thread: tuple[int, int, int]
    function: str
    instruction: str
    #: In the IR or the PTX.
    line: int | None
    #: `file:line` in the program that it was compiled from.
    source: str | None

    def __str__(self) -> str:
        who = f"thread {self.thread} of block {self.block}"
        if self.source is None:
            return f"{who}, at line {self.line} in {self.function}\n    {self.instruction}"
        file, _, line = self.source.rpartition(":")
        text = linecache.getline(file, int(line)).strip() if file.endswith((".py", ".cu", ".cuh")) else ""
        return f"{who}, at {self.source}" + (f"\n    {text}" if text else "")


@dataclass(frozen=True)
class Finding:
    #: Such as `out_of_bounds`, `data_race` or `deadlock`.
    problem: str
    message: str
    at: Location
    #: The other party to a race, a divergent barrier or a deadlock.
    other: Location | None

    def __str__(self) -> str:
        text = f"{self.message}\n  in {self.at}" + (f"\n  the other is {self.other}" if self.other else "")
        return "".join(it if it.isprintable() or it == "\n" else ascii(it)[1:-1] for it in text)


def finding(fields: dict[str, Any]) -> Finding:
    problem = re.sub("(?<=.)(?=[A-Z])", "_", fields["problem"]).lower()
    return Finding(
        problem, fields["message"], Location(*fields["at"]), fields["other"] and Location(*fields["other"])
    )
