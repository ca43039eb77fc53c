import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import veriptx

COMMAND = Path(sys.executable).with_name("veriptx")
SCALE = """
define ptx_kernel void @scale(ptr %to, ptr %from, float %factor, i32 %stride) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = mul i32 %thread, %stride
  %p = getelementptr float, ptr %from, i32 %index
  %q = getelementptr float, ptr %to, i32 %index
  %x = load float, ptr %p
  %y = fmul float %x, %factor
  store float 0.0, ptr %q
  store float %y, ptr %q
  ret void
}
"""
ENDLESS = "define ptx_kernel void @k() {\nentry:\n br label %loop\nloop:\n br label %loop\n}\n"


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__


def test_compiled_code_is_proved_and_runs():
    compiled = veriptx.compile(SCALE, arch="sm_90")
    assert ".target sm_90" in str(compiled)
    assert compiled.report["functions"][0]["ptx"] == "proved"
    assert repr(compiled).startswith("<Compiled scale: ")
    assert veriptx.compile(SCALE, emit="ll", passes="dse").text.count("store") == 1
    x, y = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    assert veriptx.run(compiled, 1, 8, y, x, 2.5, 1).steps > 0
    np.testing.assert_array_equal(y, 2.5 * x)


def test_check_and_audit_give_verdicts():
    assert veriptx.check(SCALE, SCALE.replace("  store float 0.0, ptr %q\n", ""))
    wrong = veriptx.check(SCALE, SCALE.replace("fmul", "fadd"))
    assert not wrong and repr(wrong) == "<Report refuted: 0 of 1 proved>"
    assert wrong.items[0].name == "scale" and wrong.items[0].details["counterexample"]
    Path("-scale.ll").write_text('target triple = "nvptx64-nvidia-cuda"\n' + SCALE)
    audit = veriptx.audit("-scale.ll", passes="dse", no_llc=True)
    assert [(it.name, it.verdict) for it in audit.items] == [("DSEPass", "proved")]


def test_cuda_runs_by_its_cpp_name():
    Path("fill.cu").write_text(
        "namespace a {\n__global__ void fill(int *to) {\n  to[3 * threadIdx.x] = VALUE;\n}\n}\n"
    )
    to, options = np.zeros(4, np.int32), {"kernel": "fill", "clang_args": ["-DVALUE=7"]}
    veriptx.run("fill.cu", 1, 2, to, **options)
    assert to.tolist() == [7, 0, 0, 7]
    with pytest.raises(veriptx.KernelFault, match="(?s)offset 24 is outside `to`.*fill.cu:3"):
        veriptx.run("fill.cu", 1, 3, to, **options)
    veriptx.run(veriptx.compile("fill.cu", clang_args=["-DVALUE=8"]), 1, 1, to, kernel="a::fill")
    assert to[0] == 8


def test_errors_are_typed():
    with pytest.raises(veriptx.InputError, match="frobnicate"):
        veriptx.compile("define void @f() {\n frobnicate\n}")
    with pytest.raises(veriptx.InputError, match="missing.ll"):
        veriptx.run("missing.ll", 1, 1)
    with pytest.raises(veriptx.InputError, match="no-such-option"):
        veriptx.compile(SCALE, no_such_option=True)
    with pytest.raises(veriptx.NotProved):
        veriptx.compile(SCALE.replace("i32 %stride) {", "i32 %stride) strictfp {"))
    x = np.zeros(8, np.float32)
    for arguments, kind, text in [
        ((x, x, 1.0), TypeError, "takes 4 arguments"),
        ((x, x, 1.0, 1.5), TypeError, "`stride`: a float is no `i32`"),
        ((x, x, 1.0, 1 << 40), OverflowError, "`stride`"),
        (([1], x, 1.0, 1), TypeError, "`to`: a `list` is no array"),
        ((x.astype(">f4"), x, 1.0, 1), TypeError, "cannot read"),
    ]:
        with pytest.raises(kind, match=text):
            veriptx.run(SCALE, 1, 8, *arguments)
    with pytest.raises(veriptx.InputError, match="block"):
        veriptx.run(SCALE, 1, 2000, x, x, 1.0, 1)


@pytest.mark.parametrize("wrap", [lambda it: it, OnlyDlpack])
def test_views_share_their_memory(wrap):
    x = np.arange(16, dtype=np.float32)
    veriptx.run(SCALE, 1, 8, wrap(x[1::2]), wrap(x[::2]), np.float32(10), np.int64(2))
    np.testing.assert_array_equal(x[1::2], 10 * np.arange(0, 16, 2))
    veriptx.run(SCALE, 1, 16, wrap(x[::-1]), wrap(x[::-1]), 0, -1)
    assert not x.any()
    x.fill(1)
    with pytest.raises(veriptx.KernelFault) as raised:
        veriptx.run(SCALE, 1, 8, wrap(x[1:]), wrap(x), 1.0, 1)
    assert raised.value.finding.problem == "data_race"


def test_a_fault_changes_nothing():
    x, y = np.ones(9, np.float32), np.full(16, 7, np.float32)
    with pytest.raises(veriptx.KernelFault, match="outside `to`, which has 32 bytes") as raised:
        veriptx.run(SCALE, 1, 9, y[:8], x, 2.0, 1)
    finding = pickle.loads(pickle.dumps(raised.value)).finding
    assert (finding.problem, finding.at.thread, finding.at.line) == ("out_of_bounds", (8, 0, 0), 9)
    y.flags.writeable = False
    with pytest.raises(veriptx.KernelFault, match="read-only"):
        veriptx.run(SCALE, 1, 8, y, x, 2.0, 1)
    assert (y == 7).all()


def test_other_threads_run_meanwhile_and_ctrl_c_stops_a_run():
    # The timer's thread needs the GIL.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        veriptx.run(ENDLESS, 4, 32, max_steps=1 << 63)


def test_ctrl_c_stops_the_command():
    # It waits for ever to open this.
    os.mkfifo("input.ll")
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        veriptx.compile("input.ll")
    assert subprocess.run(["pgrep", "-P", str(os.getpid())], check=False).returncode == 1


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("f16", np.float16),
        ("bf16", ml_dtypes.bfloat16),
        ("e4m3", ml_dtypes.float8_e4m3fn),
        ("e5m2", ml_dtypes.float8_e5m2),
    ],
)
def test_a_launch_file_reads_what_numpy_saves(name, dtype):
    numbers = [0.3, -17.0, 1e-3, 240.0]
    os.mkdir("data")
    np.save("data/x.npy", np.array(numbers).astype(dtype))
    arguments = [{"name": "x", "buffer": name, "data": "x.npy"}]
    launch = {"kernel": "k", "grid": 1, "block": 1, "args": arguments, "expect": {"x": numbers}}
    Path("data/launch.json").write_text(json.dumps(launch))
    program = "define ptx_kernel void @k(ptr %x) {\n ret void\n}"
    shown = subprocess.check_output(
        [COMMAND, "run", "-", "--launch=data/launch.json"], input=program, text=True
    )
    np.testing.assert_array_equal(
        np.float32(json.loads(shown)["x"]), np.array(numbers).astype(dtype).astype(np.float32)
    )
