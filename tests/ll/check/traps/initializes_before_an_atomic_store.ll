; run: check
; Even a store of poison initializes the bytes for the atomic one.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr initializes((0,4)) %p) {
  store i32 poison, ptr %p
  store atomic i32 6, ptr %p monotonic, align 4
  ret void
}

define void @tgt(ptr initializes((0,4)) %p) {
  store atomic i32 6, ptr %p monotonic, align 4
  ret void
}
