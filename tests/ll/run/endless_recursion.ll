; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": []}
; fault: the stack overflows
define ptx_kernel void @k() {
  call void @k()
  ret void
}
