; run: check
; A `dereferenceable` further down the calls is undefined once the block is freed.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"
declare i32 @h(ptr dereferenceable(4)) memory(none) willreturn nosync nounwind
declare void @free(ptr)

define i32 @g(ptr %p) {
  %v = call i32 @h(ptr %p)
  ret i32 %v
}

define i32 @src(ptr %p) {
  %v = call i32 @g(ptr %p)
  call void @free(ptr %p)
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  call void @free(ptr %p)
  %v = call i32 @g(ptr %p)
  ret i32 %v
}
