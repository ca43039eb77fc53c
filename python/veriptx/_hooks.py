"""What the hooks into Triton and Numba have in common."""

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeVar

from ._errors import Error, UnprovedWarning

Code = TypeVar("Code")


class Switch(AbstractContextManager["Switch"]):
    """A hook that is in place, until `disable` is called or the `with` block ends."""

    def __init__(self, disable: Callable[[], None]) -> None:
        self.disable = disable

    def __exit__(self, *_: object) -> None:
        self.disable()


def not_proved(error: Error, fallback: bool) -> None:
    if not fallback:
        raise error
    warnings.warn(f"this kernel's code is not proved: {error}", UnprovedWarning, stacklevel=2)


def proved_or(ours: Callable[[], Code], theirs: Callable[[], Code], fallback: bool) -> Code:
    try:
        return ours()
    except Error as error:
        not_proved(error, fallback)
        return theirs()
