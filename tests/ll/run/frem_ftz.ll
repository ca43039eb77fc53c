; run: run
; Under preserve-sign a subnormal divisor is zero, so the remainder is NaN.
; launch: {"kernel": "k", "grid": [1], "block": [1], "args": [{"name": "out", "buffer": "u32", "data": [65536]}], "expect": {"out": [1]}}
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %out) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %d = load float, ptr %out
  %r = frem float 1.0, %d
  %nan = fcmp uno float %r, 0.0
  %word = zext i1 %nan to i32
  store i32 %word, ptr %out
  ret void
}
