import contextlib

import ml_dtypes
import numpy as np
import pytest
import triton
import triton.language as tl
import veriptx
import veriptx.triton
from triton.tools.tensor_descriptor import TensorDescriptor
from veriptx.triton import Tensor, run

BF16, E4M3 = ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn


@pytest.fixture(params=["theirs", "ours"])
def back_end(request):
    with veriptx.triton.enable() if request.param == "ours" else contextlib.nullcontext():
        yield


def random(dtype, *shape):
    return np.random.default_rng(sum(shape)).integers(-3, 4, shape).astype(dtype)


def product(a, b):
    return a.astype(np.float32) @ b.astype(np.float32)


@triton.autotune([triton.Config({"BLOCK": 128}), triton.Config({"BLOCK": 256})], key=["n"])
@triton.heuristics({"MASKED": lambda args: args["x"].shape[0] % args["BLOCK"] != 0})
@triton.jit
def axpy(x, y, a, n, BLOCK: tl.constexpr, MASKED: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n if MASKED else None
    tl.store(y + at, a * tl.load(x + at, inside) + tl.load(y + at, inside), inside)


@triton.jit
def softmax(x, y, n, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    row = tl.load(x + tl.program_id(0) * n + at, at < n, -float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(y + tl.program_id(0) * n + at, powers / tl.sum(powers), at < n)


@triton.jit
def matmul(
    a, b, c, K, a_row, a_k, b_k, b_column, c_row, M: tl.constexpr, N: tl.constexpr, STEP: tl.constexpr
):
    rows, columns = tl.program_id(0) * M + tl.arange(0, M), tl.program_id(1) * N + tl.arange(0, N)
    total = tl.zeros((M, N), c.dtype.element_ty)
    for start in range(0, K, STEP):
        k = start + tl.arange(0, STEP)
        left = tl.load(a + rows[:, None] * a_row + k[None, :] * a_k)
        right = tl.load(b + k[:, None] * b_k + columns[None, :] * b_column)
        total = tl.dot(left, right, total, out_dtype=total.dtype)
    tl.store(c + rows[:, None] * c_row + columns[None, :], total)


@triton.jit
def tiled_matmul(a, b, c, K, M: tl.constexpr, N: tl.constexpr, STEP: tl.constexpr):
    row, column = tl.program_id(0) * M, tl.program_id(1) * N
    total = tl.zeros((M, N), tl.float32)
    for k in range(0, K, STEP):
        total = tl.dot(a.load([row, k]), b.load([k, column]), total)
    c.atomic_add([row, column], total)


@triton.jit
def attention(q, k, v, out, n, ROWS: tl.constexpr, WIDTH: tl.constexpr):
    queries = tl.make_tensor_descriptor(q, [n, WIDTH], [WIDTH, 1], [ROWS, WIDTH])
    keys = tl.make_tensor_descriptor(k, [n, WIDTH], [WIDTH, 1], [ROWS, WIDTH])
    values = tl.make_tensor_descriptor(v, [n, WIDTH], [WIDTH, 1], [ROWS, WIDTH])
    results = tl.make_tensor_descriptor(out, [n, WIDTH], [WIDTH, 1], [ROWS, WIDTH])
    query = queries.load([tl.program_id(0) * ROWS, 0])
    most, weight = tl.full((ROWS,), -1e30, tl.float32), tl.zeros((ROWS,), tl.float32)
    total = tl.zeros((ROWS, WIDTH), tl.float32)
    for start in range(0, n, ROWS):
        scores = tl.dot(query, keys.load([start, 0]).T) / 8
        new = tl.maximum(most, tl.max(scores, 1))
        powers, decay = tl.exp(scores - new[:, None]), tl.exp(most - new)
        total = tl.dot(powers.to(tl.float16), values.load([start, 0]), total * decay[:, None])
        most, weight = new, weight * decay + tl.sum(powers, 1)
    results.store([tl.program_id(0) * ROWS, 0], total / weight[:, None])


@pytest.mark.parametrize("dtype", [np.float32, np.float16, BF16])
def test_a_kernel_under_decorators_runs_in_place(dtype, back_end):
    x, y = random(dtype, 1000), np.ones(1000, dtype)
    run(axpy, lambda meta: (triton.cdiv(1000, meta["BLOCK"]),), x, y, 2.0, 1000)
    np.testing.assert_array_equal(y, 2 * x + 1)
    assert not axpy.cache


def test_an_overrun_names_its_line(back_end):
    x = random(BF16, 1000)
    with pytest.raises(veriptx.KernelFault, match="outside `x`") as raised:
        run(axpy, (8,), x, np.zeros(1024, BF16), 2.0, 1001)
    assert "test_triton.py:" in raised.value.finding.at.source
    assert "tl.load(x + at, inside)" in str(raised.value)


@pytest.mark.parametrize(("n", "warps"), [(20, 4), (100, 1), (700, 4), (3000, 8)])
def test_reductions_give_no_warning(n, warps, back_end):
    x, y = random(np.float32, 3, n), np.zeros((3, n), np.float32)
    run(softmax, (3,), x, y, n, BLOCK=triton.next_power_of_2(n), num_warps=warps)
    np.testing.assert_allclose(y, np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5)


@pytest.mark.parametrize(
    ("dtype", "orders", "step", "options"),
    [
        (np.float16, "CC", 32, {"arch": "sm_80"}),
        (np.float16, "CC", 64, {}),
        (np.float16, "FF", 16, {}),
        (BF16, "CF", 32, {"num_warps": 8}),
        (np.float32, "CF", 32, {}),
        (E4M3, "CF", 64, {}),
        (np.int8, "CF", 64, {}),
        (np.float16, "CC", 32, {"num_ctas": 2}),
    ],
)
def test_matrix_products(dtype, orders, step, options, back_end):
    a, b = (
        np.array(random(dtype, 256, 192), order=orders[0]),
        np.array(random(dtype, 192, 128), order=orders[1]),
    )
    c = np.zeros((256, 128), np.int32 if dtype == np.int8 else np.float32)
    strides = *Tensor(a).stride(), *Tensor(b).stride(), 128
    run(matmul, (2, 2), a, b, c, 192, *strides, M=128, N=64, STEP=step, **{"arch": "sm_90"} | options)
    np.testing.assert_array_equal(c, product(a, b))


@pytest.mark.parametrize("options", [{"arch": "sm_80"}, {"arch": "sm_90"}, {"arch": "sm_90", "num_ctas": 2}])
def test_descriptors_clip_their_tiles(options, back_end):
    a, b, c = random(BF16, 200, 168), random(BF16, 168, 104), np.ones((200, 104), np.float32)
    tiles = (a, [128, 64]), (b, [64, 64]), (c, [128, 64])
    descriptors = [TensorDescriptor.from_tensor(Tensor(array), tile) for array, tile in tiles]
    run(tiled_matmul, (2, 2), *descriptors, 168, M=128, N=64, STEP=64, **options)
    np.testing.assert_array_equal(c, product(a, b) + 1)


def test_attention_on_hopper(back_end):
    q, k, v = np.random.default_rng(0).normal(size=(3, 256, 64)).astype(np.float16)
    out = np.zeros((256, 64), np.float32)
    run(attention, (4,), q, k, v, out, 256, ROWS=64, WIDTH=64, arch="sm_90")
    powers = np.exp(product(q, k.T) / 8)
    np.testing.assert_allclose(out, product(powers / powers.sum(1, keepdims=True), v), atol=1e-3)


@triton.jit
def odd_assembly(x):
    tl.store(
        x, tl.inline_asm_elementwise("add.s32 $0, $1, 1 ? 2 : 3;", "=r,r", [tl.load(x)], tl.int32, True, 1)
    )


def compiled(kernel, kinds, constants=None):
    source = triton.compiler.ASTSource(kernel, kinds, constants)
    return triton.compile(source, target=triton.backends.compiler.GPUTarget("cuda", 80, 32))


def compiled_softmax():
    return compiled(softmax, {"x": "*fp32", "y": "*fp32", "n": "i32", "BLOCK": "constexpr"}, {"BLOCK": 64})


def test_the_hook_decides_whose_ptx_is_assembled():
    theirs = compiled_softmax().asm["ptx"]
    with veriptx.triton.enable():
        ours = compiled_softmax()
    assert ours.name == "softmax" and ours.asm["cubin"] and "veriptx" in ours.asm["ptx"].splitlines()[0]
    with veriptx.triton.enable("audit"):
        assert compiled_softmax().asm["ptx"] == theirs
    assert compiled_softmax().asm["ptx"] == theirs


@pytest.mark.parametrize("mode", ["compile", "audit"])
def test_what_is_not_proved_raises_or_falls_back(mode):
    with veriptx.triton.enable(mode), pytest.raises(veriptx.NotProved):
        compiled(odd_assembly, {"x": "*i32"})
    with veriptx.triton.enable(mode, fallback=True), pytest.warns(veriptx.UnprovedWarning):
        assert "LLVM NVPTX" in compiled(odd_assembly, {"x": "*i32"}).asm["ptx"]
