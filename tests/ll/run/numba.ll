; run: run
; Numba's atomics have no bodies, and the mode of its shuffles and votes is an operand.
; launch: {"kernel": "k", "grid": [1, 1, 1], "block": [4, 1, 1], "args": [
; launch:  {"name": "floats", "buffer": "f32", "data": [1, 100, "nan", 2]}, {"name": "out", "buffer": "i32", "len": 4},
; launch:  {"name": "mode", "scalar": "i32", "value": 3}], "expect": {"floats": [3, 94, 0, 0], "out": [7, 6, 9, 8]}}
declare float @___numba_atomic_float_max(float*, float)
declare float @___numba_atomic_float_sub(float*, float)
declare float @___numba_atomic_float_nanmin(float*, float)
declare float @___numba_atomic_float_min(float*, float)

define ptx_kernel void @k(ptr %floats, ptr %out, i32 %mode) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = sitofp i32 %t to float
  %second = getelementptr float, ptr %floats, i64 1
  %third = getelementptr float, ptr %floats, i64 2
  %fourth = getelementptr float, ptr %floats, i64 3
  call float @___numba_atomic_float_max(ptr %floats, float %x)
  call float @___numba_atomic_float_sub(ptr %second, float %x)
  call float @___numba_atomic_float_nanmin(ptr %third, float %x)
  call float @___numba_atomic_float_min(ptr %fourth, float %x)
  %shuffled = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 15, i32 3, i32 %t, i32 1, i32 31)
  %other = extractvalue {i32, i1} %shuffled, 0
  %before = add i32 %t, -1
  %is_inner = icmp ult i32 %before, 2
  %voted = call {i32, i1} @llvm.nvvm.vote.sync(i32 15, i32 %mode, i1 %is_inner)
  %ballot = extractvalue {i32, i1} %voted, 0
  %sum = add i32 %other, %ballot
  %slot = getelementptr i32, ptr %out, i32 %t
  store i32 %sum, ptr %slot
  ret void
}
