; run: run
; Each sized `extern` variable is an object of its own.
; launch: {"kernel": "k", "grid": [1], "block": [1], "args": [{"name": "out", "buffer": "u32", "len": 1}], "expect": {"out": [1]}}

@lo = external addrspace(3) global [4 x i32], align 4
@hi = external addrspace(3) global [4 x i32], align 4

define ptx_kernel void @k(ptr %out) {
  store i32 1, ptr addrspace(3) @lo
  store i32 2, ptr addrspace(3) @hi
  %x = load i32, ptr addrspace(3) @lo
  store i32 %x, ptr %out
  ret void
}
