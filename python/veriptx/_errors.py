"""What the package raises, and warns of."""

from ._findings import Finding


class Error(Exception):
    """The base of all the others."""


class InputError(Error, ValueError):
    """A program, a launch or an option cannot be used."""


class NotProved(Error):
    """There is no output, since it could not be proved right."""


class Refuted(NotProved):
    """The code was shown to be wrong."""


class KernelFault(Error):
    """A kernel did something that a GPU would get silently wrong, or stop at."""

    def __init__(self, finding: Finding, printed: str = "") -> None:
        super().__init__(finding, printed)
        self.finding, self.printed = finding, printed

    def __str__(self) -> str:
        return str(self.finding)


class KernelWarning(UserWarning):
    """A kernel did something that is suspect, but changed no result."""


class UnprovedWarning(UserWarning):
    """Code that is not proved is used, as the caller allowed."""
