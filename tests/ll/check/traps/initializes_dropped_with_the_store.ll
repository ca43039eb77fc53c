; run: check
; Without the attribute, the store of poison can go.
; verdict: proved
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr initializes((0,4)) %p) {
  store i32 poison, ptr %p
  store atomic i32 6, ptr %p monotonic, align 4
  ret void
}

define void @tgt(ptr %p) {
  store atomic i32 6, ptr %p monotonic, align 4
  ret void
}
