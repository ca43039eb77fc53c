from collections.abc import Sequence
from typing import Any

class Array:
    address: int
    shape: list[int]
    strides: list[int]
    dtype: str
    itemsize: int
    def __init__(self, array: Any) -> None: ...

class TensorMap:
    def __init__(
        self,
        array: Any,
        tile: Sequence[int],
        *,
        swizzle: int = 0,
        shape: Sequence[int] | None = None,
        strides: Sequence[int] | None = None,
        element: str | None = None,
        fill_with_nan: bool = False,
    ) -> None: ...

class Program:
    kernels: list[str]
    needs_linking: bool
    def __init__(self, data: bytes) -> None: ...
    def run(
        self, kernel: str, arguments: Sequence[tuple[str | None, Any]], settings: dict[str, Any]
    ) -> tuple[dict[str, Any] | None, Sequence[dict[str, Any]], str, int]: ...
