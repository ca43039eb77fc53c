; run: check
; A volatile store to bytes that are not initialized yet is undefined.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr initializes((0,4)) %p) {
  %o = load i32, ptr %p
  store i32 %o, ptr %p
  store volatile i32 6, ptr %p
  ret void
}

define void @tgt(ptr initializes((0,4)) %p) {
  store volatile i32 6, ptr %p
  ret void
}
