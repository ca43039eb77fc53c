; run: check
; A volatile access shows its address.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"

define i32 @src(ptr %p) {
  %r = load volatile i32, ptr %p
  ret i32 %r
}

define i32 @tgt(ptr captures(none) %p) {
  %r = load volatile i32, ptr %p
  ret i32 %r
}
