; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}]}
; fault: a block from `malloc`, whose life has ended
declare ptr @malloc(i64)
declare void @free(ptr)
define ptx_kernel void @k(ptr %out) {
  %block = call ptr @malloc(i64 4)
  store i32 1, ptr %block
  call void @free(ptr %block)
  %gone = load i32, ptr %block
  ret void
}
