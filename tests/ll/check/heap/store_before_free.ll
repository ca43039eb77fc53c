; run: check
; verdict: proved
; Nothing reads a block once it is freed.
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
define i32 @src(ptr %p) {
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret i32 0
}

define i32 @tgt(ptr %p) {
  call void @free(ptr %p)
  ret i32 0
}
