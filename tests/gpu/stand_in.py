"""A CUDA driver that runs kernels with `veriptx run`. Its functions are called through the C types of cuda.h."""

import ctypes
import json
import os
import re
import subprocess
import sys
import tempfile
from ctypes import POINTER, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p

NO_DEVICE, NOT_FOUND, LAUNCH_FAILED = 100, 500, 719
ERRORS = {NO_DEVICE: b"CUDA_ERROR_NO_DEVICE", LAUNCH_FAILED: b"CUDA_ERROR_LAUNCH_FAILED"}
HANDLE, INT = POINTER(c_void_p), POINTER(c_int)
PROTOTYPES = {
    "cuInit": [c_uint],
    "cuGetErrorName": [c_int, POINTER(c_char_p)],
    "cuDeviceGet": [INT, c_int],
    "cuDeviceGetName": [c_void_p, c_int, c_int],
    "cuDeviceGetAttribute": [INT, c_int, c_int],
    "cuDevicePrimaryCtxRetain": [HANDLE, c_int],
    "cuCtxSetCurrent": [c_void_p],
    "cuEventCreate": [HANDLE, c_uint],
    "cuEventRecord": [c_void_p, c_void_p],
    "cuEventSynchronize": [c_void_p],
    "cuEventElapsedTime": [POINTER(c_float), c_void_p, c_void_p],
    "cuModuleLoadData": [HANDLE, c_char_p],
    "cuModuleGetFunction": [HANDLE, c_void_p, c_char_p],
    "cuModuleUnload": [c_void_p],
    "cuMemAlloc_v2": [POINTER(c_uint64), c_size_t],
    "cuMemFree_v2": [c_uint64],
    "cuMemcpyHtoD_v2": [c_uint64, c_void_p, c_size_t],
    "cuMemcpyDtoH_v2": [c_void_p, c_uint64, c_size_t],
    "cuLaunchKernel": [c_void_p, *[c_uint] * 7, c_void_p, c_void_p, c_void_p],
}


class StandIn:
    """Each launch takes 2 ms if its PTX is ours, and else 4 ms."""

    def __init__(self, has_device=True):
        self.has_device, self.memory, self.clock, self.events = has_device, {}, 0.0, {}
        self.ptx = self.kernel = ""
        self.handles = 0
        for name, params in PROTOTYPES.items():
            body = getattr(self, name, lambda *_: 0)
            setattr(self, name, ctypes.CFUNCTYPE(c_int, *params)(lambda *args, body=body: body(*args) or 0))

    def cuInit(self, _flags):
        return 0 if self.has_device else NO_DEVICE

    def cuGetErrorName(self, status, name):
        name[0] = ERRORS.get(status)

    def cuDeviceGetName(self, name, _size, _device):
        ctypes.memmove(name, b"Stand-in\0", 9)

    def cuDeviceGetAttribute(self, value, attribute, _device):
        value[0] = {75: 8, 76: 6}[attribute]

    def cuEventCreate(self, event, _flags):
        event[0] = self.handles = self.handles + 1

    def cuEventRecord(self, event, _stream):
        self.events[event] = self.clock

    def cuEventElapsedTime(self, elapsed, start, stop):
        elapsed[0] = self.events[stop] - self.events[start]

    def cuModuleLoadData(self, _module, image):
        self.ptx = image.decode()

    def cuModuleGetFunction(self, _function, _module, name):
        self.kernel = name.decode()
        return 0 if f".entry {self.kernel}" in self.ptx else NOT_FOUND

    def cuMemAlloc_v2(self, address, size):
        self.handles += 1
        address[0] = self.handles << 40
        self.memory[address[0]] = bytes(size)

    def cuMemFree_v2(self, address):
        del self.memory[address]

    def cuMemcpyHtoD_v2(self, address, data, size):
        self.memory[address] = ctypes.string_at(data, size)

    def cuMemcpyDtoH_v2(self, data, address, size):
        ctypes.memmove(data, self.memory[address], size)

    def arguments(self, params):
        header = re.search(rf"\.entry {self.kernel}\s*\((.*?)\)", self.ptx, re.DOTALL)[1]
        for index, param in enumerate(header.split(",")):
            bits, count = re.search(r"\.[bsuf](\d+) [^\[]*\[?(\d*)", param).groups()
            value = ctypes.string_at(ctypes.cast(params, HANDLE)[index], int(bits) // 8 * int(count or 1))
            number = int.from_bytes(value, "little")
            if number in self.memory:
                yield {"name": str(number), "buffer": "u8", "data": list(self.memory[number])}
            else:
                yield {"name": f"arg{index}", "bytes": list(value)}

    def cuLaunchKernel(self, _function, *rest):
        *sizes, shared_bytes, _stream, params, _extra = rest
        launch = {"kernel": self.kernel, "grid": sizes[:3], "block": sizes[3:], "shared_bytes": shared_bytes}
        launch["args"] = list(self.arguments(params))
        with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
            file.write(self.ptx)
            file.flush()
            command = [os.environ["VERIPTX"], "run", file.name, "--launch", "-"]
            done = subprocess.run(
                command, input=json.dumps(launch), capture_output=True, text=True, check=False
            )
        if done.returncode:
            print(done.stderr, file=sys.stderr)
            return LAUNCH_FAILED
        self.memory.update({int(name): bytes(data) for name, data in json.loads(done.stdout).items()})
        self.clock += 2 if "veriptx" in self.ptx else 4
        return 0
