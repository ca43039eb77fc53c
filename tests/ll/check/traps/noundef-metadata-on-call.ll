; run: check
; `!noundef` says nothing of a call.
; verdict: refuted
target triple = "nvptx64-nvidia-cuda"
define i32 @g(i32 %x) noinline {
  %r = add nsw i32 %x, 1
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @g(i32 %x), !noundef !0
  %s = freeze i32 %r
  ret i32 %s
}
!0 = !{}
