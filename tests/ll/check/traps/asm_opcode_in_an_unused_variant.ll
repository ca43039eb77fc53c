; run: check
; llc prints only the first variant, so this is `@p bar.sync 0`. Another thread reads *p there and sees 1 only in the source.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p) {
  store i32 1, ptr %p
  call void asm "{ .reg .pred p; setp.eq.u32 p, 0, 0; @p$($| min $) bar.sync 0; }", ""()
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  call void asm "{ .reg .pred p; setp.eq.u32 p, 0, 0; @p$($| min $) bar.sync 0; }", ""()
  store i32 2, ptr %p
  ret void
}
