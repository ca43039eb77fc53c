"""Runs Numba's CUDA kernels with no GPU, and has Numba compile through veriptx."""

import functools
import re
import struct
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any
from unittest import mock

import llvmlite.binding
import numpy
from numba.cuda import types
from numba.cuda.codegen import CUDACodeLibrary

# No public function gives the IR of a kernel without a GPU.
from numba.cuda.compiler import _compile_pyfunc_with_fixup
from numba.cuda.core.compiler_lock import global_compiler_lock
from numba.cuda.cudadrv import nvrtc, nvvm
from numba.cuda.cudadrv.linkable_code import LinkableCode
from numba.cuda.typing.typeof import typeof

from ._errors import InputError, NotProved
from ._hooks import Switch, not_proved, proved_or
from ._native import Program
from ._prove import compile
from ._run import MAX_STEPS, Outcome, Settings, Sizes, launch, linked, read

__all__ = ["enable", "run"]


@functools.cache
def _libdevice() -> str:
    """The one that Numba has found, as text, so that LLVM's tools are not needed."""
    return str(llvmlite.binding.parse_bitcode(nvvm.LibDevice().get()))


def _libraries(modules: list[str]) -> list[str]:
    return [_libdevice()] if any("__nv_" in it for it in modules) else []


class _Nvrtc:
    """Stands in for `cuda.core.Program`, which wants a driver before it writes PTX."""

    def __init__(self, source: str, code_type: str, options: Any) -> None:
        self.source, self.options = source, options.as_bytes("nvrtc")

    def compile(self, *_: object, **__: object) -> str:
        from cuda.bindings import nvrtc as api

        _, program = api.nvrtcCreateProgram(self.source.encode(), b"linked.cu", 0, [], [])
        (failed,) = api.nvrtcCompileProgram(program, len(self.options), self.options)
        size, get = (
            (api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog)
            if failed
            else (api.nvrtcGetPTXSize, api.nvrtcGetPTX)
        )
        text = bytearray(size(program)[1])
        get(program, text)
        api.nvrtcDestroyProgram(program)
        if failed:
            raise InputError(text[:-1].decode())
        return text[:-1].decode()


@functools.lru_cache(maxsize=32)
def _program(kernel: Any, signature: tuple[Any, ...], arch: str) -> Program:
    options, capability = getattr(kernel, "targetoptions", {}), divmod(int(arch.strip("smaf_")), 10)
    # Numba asks the driver which GPU a device function is for.
    device = SimpleNamespace(compute_capability=capability)
    with global_compiler_lock, mock.patch("numba.cuda.dispatcher.get_current_device", lambda: device):
        library, _ = _compile_pyfunc_with_fixup(
            getattr(kernel, "py_func", kernel),
            signature,
            lineinfo=True,
            device=False,
            fastmath=options.get("fastmath", False),
            launch_bounds=options.get("launch_bounds"),
            cc=capability,
            abi="numba",
        )
    modules = library.llvm_strs
    if not library._linking_files:
        # Numba passes each shape and index through the stack, which would be most of the work.
        return linked(*modules, passes="sroa", arch=arch, libraries=_libraries(modules))
    # Numba writes some operations in CUDA C++, such as all on float16. Only PTX can be joined to those.
    parts = [compile(*modules, level=0, arch=arch, link=_libraries(modules)).text]
    for code in map(LinkableCode.from_path_or_obj, library._linking_files):
        if code.kind != "cu":
            raise InputError(f"the kernel links {code.name}, and only CUDA C++ can be run with it")
        with mock.patch.object(nvrtc, "Program", _Nvrtc):
            ptx = nvrtc.compile(code.data, code.name, capability)[0]
        parts.append(re.sub(r"(?m)^\.(version|target|address_size)\b.*", "", ptx))
    return read("\n".join(parts))


def _for_numba(value: Any) -> Any:
    if isinstance(value, tuple):
        return (value._make if hasattr(value, "_make") else tuple)(map(_for_numba, value))
    return (
        numpy.from_dlpack(value)
        if hasattr(value, "__dlpack__") and not isinstance(value, numpy.ndarray)
        else value
    )


def _parameters(kind: Any, value: Any) -> Iterator[Any]:
    """What Numba's launcher passes for an argument of this kind."""
    if isinstance(kind, types.Array):
        yield from (None, None, value.size, value.itemsize, value, *value.shape, *value.strides)
    elif isinstance(kind, types.BaseTuple):
        for pair in zip(kind, value):
            yield from _parameters(*pair)
    elif isinstance(kind, types.Complex):
        yield from (value.real, value.imag)
    elif isinstance(kind, types.EnumMember):
        yield value.value
    elif isinstance(kind, types.Record):
        yield numpy.frombuffer(value.data, numpy.uint8)
    elif isinstance(kind, types.NPDatetime | types.NPTimedelta):
        yield int(value.view(numpy.int64))
    elif kind == types.float16:
        yield struct.pack("<e", value)
    else:
        yield float(value) if isinstance(kind, types.Float) else value


def run(
    kernel: Any,
    grid: Sizes,
    block: Sizes,
    /,
    *arguments: Any,
    shared_bytes: int = 0,
    arch: str = "sm_80",
    seed: int = 0,
    check_races: bool = True,
    max_steps: int = MAX_STEPS,
) -> Outcome:
    """Does what `kernel[grid, block](*arguments)` does, on NumPy's arrays or on tensors in the CPU's memory.

    Raises `KernelFault` at the first fault.
    """
    values = _for_numba(arguments)
    signature = tuple(map(typeof, values))
    code = getattr(kernel, "py_func", kernel).__code__
    if len(values) != code.co_argcount:
        raise TypeError(f"`{code.co_name}` takes {code.co_argcount} arguments, not {len(values)}")
    if not arch.strip("smaf_").isdigit():
        raise InputError(f"`arch` must be like sm_90, not {arch!r}")
    program = _program(kernel, signature, arch)
    named = zip(code.co_varnames, signature, values)
    passed = [(name, it) for name, kind, value in named for it in _parameters(kind, value)]
    settings = Settings(seed=seed, check_races=check_races, max_steps=max_steps, jobs=None)
    return launch(program, program.kernels[0], passed, settings, grid, block, shared_bytes)


def enable(*, fallback: bool = False, **options: Any) -> Switch:
    """From now on, Numba's PTX is veriptx's, and nothing is optimized again at link time.

    What is not proved raises `NotProved`, and so does code that Numba links in. With `fallback`, it warns, and NVIDIA's
    compilers take that part. `options` are those of `veriptx.compile`.
    """
    theirs, lto = nvvm.compile_ir, vars(CUDACodeLibrary).get("_lto")
    their_ptx = CUDACodeLibrary.get_asm_strs

    def compile_ir(ir: str | list[str], **settings: Any) -> bytes:
        def ours() -> bytes:
            if "gen-lto" in settings:
                raise NotProved("LTO-IR is asked for, and veriptx writes only PTX")
            modules, arch = [ir] if isinstance(ir, str) else ir, settings["arch"].replace("compute", "sm")
            return compile(*modules, link=_libraries(modules), **({"arch": arch} | options)).text.encode()

        return proved_or(ours, lambda: theirs(ir, **settings), fallback)

    def get_asm_strs(library: Any, cc: Any = None) -> Any:
        names = [LinkableCode.from_path_or_obj(it).name for it in library._linking_files]
        if names := sorted(names) + ["cudadevrt"] * library.needs_cudadevrt:
            error = NotProved(f"Numba links {', '.join(names)}, which veriptx does not compile")
            not_proved(error, fallback)
        return their_ptx(library, cc)

    def disable() -> None:
        nvvm.compile_ir, CUDACodeLibrary.get_asm_strs = theirs, their_ptx
        del CUDACodeLibrary._lto
        if lto:
            CUDACodeLibrary._lto = lto

    nvvm.compile_ir, CUDACodeLibrary.get_asm_strs = compile_ir, get_asm_strs
    CUDACodeLibrary._lto = property(
        lambda _: False, lambda library, wanted: vars(library).update(_lto=wanted)
    )
    return Switch(disable)
