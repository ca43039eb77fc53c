; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}]}
; warning: is read before it is initialised
; fault: the address depends on a value that was never initialised
@index = internal addrspace(3) global i32 undef
define ptx_kernel void @k(ptr %out) {
  %index = load i32, ptr addrspace(3) @index
  %slot = getelementptr i32, ptr %out, i32 %index
  store i32 1, ptr %slot
  ret void
}
