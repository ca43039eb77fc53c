; run: check
; A frozen pointer is based on its parameter, though that is not captured.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p) {
  %q = freeze ptr %p
  store i32 1, ptr %q
  ret void
}

define void @tgt(ptr readonly captures(none) %p) {
  %q = freeze ptr %p
  store i32 1, ptr %q
  ret void
}
