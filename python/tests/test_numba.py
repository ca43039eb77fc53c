import math

import numpy as np
import pytest
import veriptx
import veriptx.numba
from numba import cuda, float32
from veriptx.numba import run


@cuda.jit
def reverse(values, waits):
    tile, i = cuda.shared.array(64, float32), cuda.threadIdx.x
    tile[i] = values[cuda.grid(1)]
    if waits:
        cuda.syncthreads()
    values[cuda.grid(1)] = tile[63 - i]


@cuda.jit(device=True)
def wave(x, shift):
    return math.sin(x + shift.imag)


@cuda.jit
def total(matrix, options, result):
    row, column = cuda.grid(2)
    if row < matrix.shape[0] and column < matrix.shape[1]:
        # Numba leaves this one to a helper of its own.
        cuda.atomic.max(result, row, -1.0)
        cuda.atomic.add(result, row, options[0] * wave(matrix[row, column], options[1]))


@cuda.jit
def halves(values, factor, most):
    i = cuda.grid(1)
    values[i] = values[i] * factor
    cuda.atomic.max(most, 0, float32(values[i]))


def test_what_numba_links_in():
    values, most = np.arange(32, dtype=np.float16), np.zeros(1, np.float32)
    run(halves, 1, 32, values, np.float16(2), most)
    np.testing.assert_array_equal(values, 2 * np.arange(32))
    assert most[0] == 62


@cuda.jit
def past_the_end(out):
    scratch = cuda.local.array(4, float32)
    scratch[4] = 1
    out[0] = 2


def test_an_overrun_that_no_one_reads_is_found():
    with pytest.raises(veriptx.KernelFault) as raised:
        run(past_the_end, 1, 1, np.zeros(1))
    assert raised.value.finding.problem == "out_of_bounds"


def test_shared_memory():
    values = np.arange(128, dtype=np.float32)
    run(reverse, 2, 64, values, True)
    np.testing.assert_array_equal(values, np.arange(128).reshape(2, 64)[:, ::-1].ravel())


@pytest.mark.filterwarnings("ignore::veriptx.KernelWarning")
def test_a_race_names_both_lines():
    with pytest.raises(veriptx.KernelFault) as raised:
        run(reverse, 2, 64, np.arange(128, dtype=np.float32), False)
    assert raised.value.finding.problem == "data_race"
    assert "tile[i] = values" in str(raised.value) and "= tile[63 - i]" in str(raised.value)


def test_views_tuples_and_maths():
    matrix, result = np.random.default_rng(0).random((40, 30)).T[::2], np.zeros(15)
    run(total, (1, 3), (16, 16), matrix, (3, 0.5j), result)
    np.testing.assert_allclose(result, 3 * np.sin(matrix + 0.5).sum(1))


def test_the_hook_decides_whose_ptx_it_is():
    def compiled():
        return cuda.compile_ptx(reverse.py_func, "void(float32[::1], boolean)", cc=(8, 0))[0]

    with veriptx.numba.enable():
        ours = compiled()
    values = np.arange(64, dtype=np.float32)
    veriptx.run(ours, 1, 64, None, None, 64, 4, values, 64, 4, True)
    assert "veriptx" in ours.splitlines()[0] and values[0] == 63
    assert "NVVM" in compiled()
    starved = {"solver_budget": 1, "no_normaliser": True}
    with veriptx.numba.enable(**starved), pytest.raises(veriptx.NotProved):
        compiled()
    with veriptx.numba.enable(fallback=True, **starved), pytest.warns(veriptx.UnprovedWarning):
        assert "NVVM" in compiled()


def test_the_hook_does_not_pass_linked_code_for_proved():
    def square(values):
        values[0] *= values[0]

    def compiled():
        return cuda.compile_ptx(square, "void(float16[::1])", cc=(8, 0))[0]

    with veriptx.numba.enable(), pytest.raises(veriptx.NotProved, match="Numba links"):
        compiled()
    with veriptx.numba.enable(fallback=True), pytest.warns(veriptx.UnprovedWarning, match="Numba links"):
        assert "veriptx" in compiled().splitlines()[0]
    assert "NVVM" in compiled()
