; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 4}]}
; fault: at offset 4 of `out` is not aligned to 8
define ptx_kernel void @k(ptr %out) {
  %odd = getelementptr i32, ptr %out, i32 1
  store i64 0, ptr %odd, align 8
  ret void
}
