; run: check
; verdict: refuted | unknown | bounded
; Only the other block is freed.
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
define i32 @src(ptr %p) {
  %q = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  call void @free(ptr %q)
  ret i32 0
}

define i32 @tgt(ptr %p) {
  %q = call ptr @malloc(i64 4)
  call void @free(ptr %q)
  ret i32 0
}
