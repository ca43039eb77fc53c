; run: check
; verdict: refuted | unknown | bounded
; The block holds nothing yet.
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
define i32 @src(ptr %p) {
  %q = call ptr @malloc(i64 4)
  store i32 0, ptr %q
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %q = call ptr @malloc(i64 4)
  %v = load i32, ptr %q
  ret i32 %v
}
