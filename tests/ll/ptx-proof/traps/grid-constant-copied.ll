; run: against-ptx
; All threads share the parameter, and each has a copy of its own.
; check: is `grid_constant`
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr byval(i32) align 4 "nvvm.grid_constant" %a, ptr %o)  {
store ptr %a, ptr %o
ret void
}
