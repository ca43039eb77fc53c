"""The part of the CUDA driver that a launch needs. As a program, it prints the architecture of the first GPU."""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

# Of `CUdevice_attribute`.
COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MINOR = 75, 76


class DriverError(Exception):
    """The message is for the user."""


class Gpu:
    """The primary context of the first GPU."""

    def __init__(self, library: Any = None) -> None:
        self.device, context = c_int(), c_void_p()
        try:
            self.library = library or ctypes.CDLL("libcuda.so.1")
            self.call("cuInit", c_uint(0))
            self.call("cuDeviceGet", byref(self.device), c_int(0))
        except (OSError, DriverError) as error:
            raise DriverError(f"there is no GPU to run on: {error}") from error
        self.call("cuDevicePrimaryCtxRetain", byref(context), self.device)
        self.call("cuCtxSetCurrent", context)
        self.start, self.stop = c_void_p(), c_void_p()
        for event in (self.start, self.stop):
            self.call("cuEventCreate", byref(event), c_uint(0))

    def call(self, function: str, *args: Any) -> None:
        if status := getattr(self.library, function)(*args):
            name = c_char_p()
            self.library.cuGetErrorName(c_int(status), byref(name))
            raise DriverError(f"{function} gave {name.value.decode() if name.value else status}")

    def name(self) -> str:
        text = ctypes.create_string_buffer(256)
        self.call("cuDeviceGetName", text, c_int(len(text)), self.device)
        return text.value.decode()

    def arch(self) -> str:
        major, minor = c_int(), c_int()
        self.call("cuDeviceGetAttribute", byref(major), c_int(COMPUTE_CAPABILITY_MAJOR), self.device)
        self.call("cuDeviceGetAttribute", byref(minor), c_int(COMPUTE_CAPABILITY_MINOR), self.device)
        return f"sm_{major.value}{minor.value}"

    @contextmanager
    def kernel(self, ptx: bytes, name: str) -> Iterator[c_void_p]:
        module, function = c_void_p(), c_void_p()
        self.call("cuModuleLoadData", byref(module), c_char_p(ptx))
        try:
            self.call("cuModuleGetFunction", byref(function), module, c_char_p(name.encode()))
            yield function
        finally:
            # After a fault this fails too, and would hide it.
            self.library.cuModuleUnload(module)

    @contextmanager
    def memory(self, size: int) -> Iterator[c_uint64]:
        address = c_uint64()
        self.call("cuMemAlloc_v2", byref(address), c_size_t(max(size, 1)))
        try:
            yield address
        finally:
            self.library.cuMemFree_v2(address)

    def write(self, address: c_uint64, data: bytes) -> None:
        self.call("cuMemcpyHtoD_v2", address, c_char_p(data), c_size_t(len(data)))

    def read(self, address: c_uint64, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", data, address, c_size_t(size))
        return data.raw

    def launch(self, function: c_void_p, sizes: Sequence[int], args: Sequence[bytes]) -> float:
        """`sizes` are the grid's three, the block's three and that of dynamic shared memory. Gives milliseconds."""
        params, stream, elapsed = (c_char_p * len(args))(*args), c_void_p(), c_float()
        self.call("cuEventRecord", self.start, stream)
        self.call("cuLaunchKernel", function, *map(c_uint, sizes), stream, params, c_void_p())
        self.call("cuEventRecord", self.stop, stream)
        self.call("cuEventSynchronize", self.stop)
        self.call("cuEventElapsedTime", byref(elapsed), self.start, self.stop)
        return elapsed.value


if __name__ == "__main__":
    try:
        print(Gpu().arch())
    except DriverError as problem:
        print(f"error: {problem}", file=sys.stderr)
        sys.exit(2)
