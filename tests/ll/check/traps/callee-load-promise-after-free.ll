; run: check
; A callee's `!dereferenceable` is undefined once the block is freed.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"
declare void @free(ptr)

define i32 @g(ptr %s) {
  %p = load ptr, ptr %s, !dereferenceable !0
  ret i32 1
}
!0 = !{i64 4}

define i32 @src(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %v = call i32 @g(ptr captures(none) %a)
  call void @free(ptr %p)
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @free(ptr %p)
  %v = call i32 @g(ptr captures(none) %a)
  ret i32 %v
}
