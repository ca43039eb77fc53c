"""A verified optimizer for NVIDIA GPU code, and kernel tests with no GPU.

`veriptx.triton` and `veriptx.numba` take the kernels of those front ends as they are.
"""

from ._errors import Error, InputError, KernelFault, KernelWarning, NotProved, Refuted, UnprovedWarning
from ._findings import Finding, Location
from ._native import TensorMap
from ._prove import Compiled, Item, Report, audit, check, compile
from ._run import Outcome, run

__all__ = [
    "Compiled",
    "Error",
    "Finding",
    "InputError",
    "Item",
    "KernelFault",
    "KernelWarning",
    "Location",
    "NotProved",
    "Outcome",
    "Refuted",
    "Report",
    "TensorMap",
    "UnprovedWarning",
    "audit",
    "check",
    "compile",
    "run",
]
