; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}]}
; One alloca does not run into the next.
; fault: at offset -4 is outside %second of @k
define ptx_kernel void @k(ptr %out) {
  %first = alloca i32
  %second = alloca i32
  %before = getelementptr i32, ptr %second, i32 -1
  store i32 1, ptr %before
  ret void
}
