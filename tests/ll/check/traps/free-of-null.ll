; run: check
; verdict: refuted | unknown | bounded
; The offset makes the pointer null, so nothing is freed.
target triple = "nvptx64-nvidia-cuda"
declare void @free(ptr)

define i32 @src(ptr %p) {
  store i32 1, ptr %p
  %i = ptrtoint ptr %p to i64
  %n = sub i64 0, %i
  %q = getelementptr i8, ptr %p, i64 %n
  call void @free(ptr %q)
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @tgt(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %n = sub i64 0, %i
  %q = getelementptr i8, ptr %p, i64 %n
  call void @free(ptr %q)
  %x = load i32, ptr %p
  ret i32 %x
}
