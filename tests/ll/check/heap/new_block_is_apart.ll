; run: check
; verdict: proved
; An argument cannot point into a block that is allocated later.
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
define i32 @src(ptr %p) {
  %q = call ptr @malloc(i64 4)
  store i32 1, ptr %q
  %v = load i32, ptr %p
  store i32 2, ptr %q
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %q = call ptr @malloc(i64 4)
  %v = load i32, ptr %p
  store i32 2, ptr %q
  ret i32 %v
}
