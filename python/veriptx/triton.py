"""Runs Triton's kernels with no GPU, and has Triton compile through veriptx."""

import copy
import functools
import hashlib
import math
import os
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import triton
from triton.backends.compiler import GPUTarget
from triton.backends.driver import decompose_descriptor, expand_signature
from triton.backends.nvidia.compiler import get_ptx_version_from_options, sm_arch_from_capability
from triton.runtime.autotuner import Autotuner
from triton.runtime.jit import JITFunction, compute_cache_key, create_function_from_signature

from .__main__ import PROGRAM
from ._errors import InputError, NotProved, Refuted
from ._hooks import Switch, not_proved, proved_or
from ._native import Array, TensorMap
from ._prove import check, compile
from ._run import MAX_STEPS, Outcome, Settings, launch, read, sizes

__all__ = ["Tensor", "enable", "run"]

#: The types of a tensor map's elements, as Triton numbers them.
_ELEMENTS = ["u8", "u16", "u32", "s32", "u64", "s64", "f16", "f32", "f32", "f64", "bf16", "tf32", "tf32"]


@dataclass(frozen=True)
class _Dtype:
    name: str
    itemsize: int

    @property
    def is_floating_point(self) -> bool:
        return "float" in self.name

    def __str__(self) -> str:
        return self.name


class Tensor:
    """An array, as Triton expects a tensor to look. `run` needs one only as the base of a `TensorDescriptor`."""

    def __init__(self, array: Any) -> None:
        self.array, self._memory = array, Array(array)
        self.shape = tuple(self._memory.shape)
        self.dtype = _dtype(self._memory.dtype, self._memory.itemsize)

    def data_ptr(self) -> int:
        return self._memory.address

    def stride(self, axis: int | None = None) -> Any:
        strides = tuple(it // self._memory.itemsize for it in self._memory.strides)
        return strides if axis is None else strides[axis]

    def numel(self) -> int:
        return math.prod(self.shape)


# Triton remembers each type by its identity.
_dtype = functools.cache(_Dtype)


def _for_triton(value: Any) -> Any:
    if isinstance(value, tuple):
        return (value._make if hasattr(value, "_make") else tuple)(map(_for_triton, value))
    if hasattr(value, "__dlpack__") and not hasattr(value, "data_ptr"):
        return Tensor(value)
    return value.item() if getattr(value, "shape", None) == () and not hasattr(value, "data_ptr") else value


def _array(tensor: Any) -> Any:
    """The array under our wrapper or `triton.reinterpret`'s."""
    if isinstance(tensor, triton.runtime.jit.TensorWrapper):
        return _array(tensor.base)
    return tensor.array if isinstance(tensor, Tensor) else tensor


def _parameters(kind: Any, value: Any, layouts: Iterator[dict[str, Any]]) -> Iterator[Any]:
    """What Triton's launcher passes for an argument of this kind."""
    if isinstance(kind, tuple):
        for pair in zip(kind, value):
            yield from _parameters(*pair, layouts)
    elif kind.startswith("tensordesc"):
        layout = next(layouts, None)
        if layout is None:
            yield from _parameters(
                tuple(expand_signature([kind], None, "")), decompose_descriptor(value), layouts
            )
            return
        if layout["fp4_padded"] or layout.get("is_im2col"):
            raise InputError("a descriptor that pads fp4, or is for im2col, cannot be run")
        yield TensorMap(
            _array(value.base),
            layout["block_size"],
            swizzle=(0, 32, 64, 128)[layout["swizzle"]],
            shape=list(value.shape),
            strides=[it * layout["elem_size"] for it in value.strides],
            element="tf32" if value.round_f32_to_tf32 else _ELEMENTS[layout["elem_type"]],
            fill_with_nan=value.padding == "nan",
        )
        yield from (*value.shape, *value.strides)
    elif kind == "bf16":
        yield struct.pack("<f", value)[2:]
    elif kind != "constexpr":
        yield _array(value) if kind.startswith("*") else float(value) if kind.startswith("f") else int(value)


class _Kernel:
    """Stands in for a `JITFunction` under its decorators, and launches on the CPU."""

    def __init__(self, function: JITFunction, capability: int, settings: Settings) -> None:
        self.function, self.target, self.settings = function, GPUTarget("cuda", capability, 32), settings

    def __getattr__(self, name: str) -> Any:
        return getattr(self.function, name)

    def compile(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        function, backend = self.function, triton.compiler.make_backend(self.target)
        caches = vars(function).setdefault("_veriptx_caches", {})
        if self.target not in caches:
            caches[self.target] = (
                create_function_from_signature(function.signature, function.params, backend),
                {},
                {},
            )
        binder, keys, kernels = caches[self.target]
        keywords["debug"] = keywords.get("debug", function.debug) or triton.knobs.runtime.debug
        bound, specialization, options = binder(*arguments, **keywords)
        hook = triton.knobs.runtime.add_stages_inspection_hook
        key = compute_cache_key(keys, specialization, options), hook and hook()
        if key not in kernels:
            options, *source = function._pack_args(backend, keywords, bound, specialization, options)
            kind = triton.compiler.ASTSource
            if function.is_gluon():
                from triton.experimental.gluon._runtime import GluonASTSource as kind  # type: ignore[no-redef]
            kernels[key] = triton.compile(kind(function, *source), target=self.target, options=vars(options))
        return kernels[key], bound

    def run(self, *arguments: Any, grid: Any, warmup: bool, **keywords: Any) -> Outcome:
        kernel, bound = self.compile(arguments, keywords)
        metadata, blocks = kernel.metadata, sizes(grid(bound) if callable(grid) else grid, "the grid")
        if 0 in blocks:
            return Outcome(0, [], "")
        blocks[0] *= metadata.num_ctas
        layouts = iter(getattr(metadata, "tensordesc_meta", None) or ())
        kinds = kernel.src.signature
        passed = [
            (name, it) for name, value in bound.items() for it in _parameters(kinds[name], value, layouts)
        ]
        for size in (metadata.global_scratch_size, metadata.profile_scratch_size):
            passed.append(("scratch", _zeros(size * math.prod(blocks)) if size else None))
        cluster = metadata.num_ctas if metadata.num_ctas > 1 else None
        program, threads = read(kernel.asm["ptx"]), 32 * metadata.num_warps
        return launch(
            program, metadata.name, passed, self.settings, blocks, threads, metadata.shared, cluster
        )


def _zeros(size: int) -> Any:
    import numpy

    return numpy.zeros(size, numpy.uint8)


def _on_cpu(kernel: Any, capability: int, settings: Settings) -> Any:
    """A copy of the kernel's decorators, so that what they remember for a GPU stays as it is."""
    if isinstance(kernel, JITFunction):
        return _Kernel(kernel, capability, settings)
    if not isinstance(kernel, triton.runtime.KernelInterface) or not hasattr(kernel, "fn"):
        raise InputError(f"{kernel!r} is not a kernel that `triton.jit` compiles")
    outer = copy.copy(kernel)
    outer.fn = _on_cpu(kernel.fn, capability, settings)
    if isinstance(outer, Autotuner):
        # All configurations tie, so the first is taken.
        outer.cache, outer.cache_results, outer.do_bench = {}, False, lambda *_, **__: [0.0] * 3
        # It would undo the trial runs, and there are none.
        outer.pre_hook = lambda *_, **__: None
    return outer


def run(
    kernel: Any,
    grid: Any,
    /,
    *arguments: Any,
    arch: str = "sm_80",
    schedule_seed: int = 0,
    check_races: bool = True,
    max_steps: int = MAX_STEPS,
    **constants: Any,
) -> Outcome:
    """Does what `kernel[grid](*arguments, **constants)` does, on NumPy's arrays or on tensors in the CPU's memory.

    It runs the PTX that Triton makes for `arch`. Raises `KernelFault` at the first fault.
    """
    if not (capability := re.fullmatch(r"sm_?(\d+)a?", arch)):
        raise InputError(f"`arch` must be like sm_90, not {arch!r}")
    settings = Settings(seed=schedule_seed, check_races=check_races, max_steps=max_steps, jobs=None)
    constants = {name: _for_triton(value) for name, value in constants.items()}
    ready = _on_cpu(kernel, int(capability[1]), settings)
    outcome: Outcome = ready.run(*_for_triton(arguments), grid=grid, warmup=False, **constants)
    return outcome


def enable(
    mode: Literal["compile", "audit"] = "compile", *, fallback: bool = False, **options: Any
) -> Switch:
    """From now on, Triton's PTX is veriptx's. With "audit" it stays Triton's own, and is proved against Triton's IR.

    What is not proved raises `NotProved`. With `fallback`, it warns, and Triton's own PTX is used, unless an audit has
    refuted that. `options` are those of `veriptx.compile` or `veriptx.check`.
    """
    if mode not in ("compile", "audit"):
        raise InputError(f'the mode is "compile" or "audit", not {mode!r}')
    knobs = triton.knobs.runtime
    earlier = knobs.add_stages_inspection_hook
    build = os.stat(PROGRAM)
    key = repr((build.st_size, build.st_mtime_ns, mode, fallback, options))

    def hook(backend: Any = None, stages: Any = None, settings: Any = None, *more: Any) -> Any:
        # With no arguments, Triton asks for what to add to its cache's key.
        if backend is None:
            whole = key + (earlier()[0] if earlier else "")
            return whole, hashlib.sha256(whole.encode()).hexdigest()
        if earlier:
            earlier(backend, stages, settings, *more)
        common: dict[str, Any] = {"arch": sm_arch_from_capability(backend.target.arch)}
        common["fp_contract"] = "fast" if settings.enable_fp_fusion else "on"
        version = "{}.{}".format(*divmod(get_ptx_version_from_options(settings, backend.target.arch), 10))
        common |= ({"ptx_version": version} if mode == "compile" else {}) | options
        theirs = stages["ptx"]

        def compiled(ir: str, metadata: dict[str, Any]) -> str:
            def ours() -> str:
                ptx = compile(ir, **common).text
                (metadata["name"],) = re.findall(r"\.entry\s+([\w$]+)", ptx)
                return ptx

            return proved_or(ours, lambda: theirs(ir, metadata), fallback)

        def audited(ir: str, metadata: dict[str, Any]) -> str:
            ptx: str = theirs(ir, metadata)
            try:
                report = check(ir, ptx, **common)
                verdict, why = report.verdict, report.text
            except InputError as error:
                verdict, why = "unknown", str(error)
            if verdict == "refuted":
                raise Refuted(why)
            if verdict != "proved":
                not_proved(NotProved(why), fallback)
            return ptx

        stages["ptx"] = compiled if mode == "compile" else audited

    knobs.add_stages_inspection_hook = hook
    return Switch(lambda: setattr(knobs, "add_stages_inspection_hook", earlier))
