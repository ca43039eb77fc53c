; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}]}
; fault: is in no object of shared memory
define ptx_kernel void @k(ptr %out) {
  %shared = addrspacecast ptr %out to ptr addrspace(3)
  store i32 0, ptr addrspace(3) %shared
  ret void
}
