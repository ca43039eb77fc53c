; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": []}
; It is not the kernel's fault, so the status is that of bad input.
; error: cannot run a call to @__nv_expf, which has no body
declare float @__nv_expf(float)
define ptx_kernel void @k() {
  %e = call float @__nv_expf(float 1.0)
  ret void
}
