; run: run --max-steps 5000
; launch: {"kernel": "k", "grid": 1, "block": 2, "args": []}
; fault: the kernel is still running after 5000 instructions
define ptx_kernel void @k() {
  br label %loop
loop:
  br label %loop
}
