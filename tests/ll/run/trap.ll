; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": []}
; fault: the kernel traps
define ptx_kernel void @k() {
  call void @llvm.trap()
  unreachable
}
